# Agreement among raters: the figures that Parella reports, from its long CSV export.
#
#   Rscript this-script.R [FILE [SCALE]]
#
# Needs install.packages(c("irr", "lme4")).

arguments <- commandArgs(trailingOnly = TRUE)
file <- if (length(arguments) > 0) arguments[1] else "@FILE@"
scale <- if (length(arguments) > 1) arguments[2] else "@SCALE@"

# Parella puts an apostrophe before text that a spreadsheet would take for a formula.
unguard <- function(text) sub("^'('*[-=+@\t\r])", "\\1", text)

answers <- read.csv(file, colClasses = "character", na.strings = character(),
                    encoding = "UTF-8", check.names = FALSE)
names(answers)[1] <- "id"  # without the byte-order mark
if ("labelled_by" %in% names(answers)) cat("Model-labelled example ratings: not evidence.\n")

# Practice, checks, repeats, "cannot judge" and excluded ratings are marked as not counted.
answers <- answers[unguard(answers$scale) == scale & answers$counted == "yes", ]
ids <- unguard(answers$id)
ratings <- data.frame(
  item = factor(ids, sort(unique(ids), method = "radix")),
  rater = factor(answers$rater),
  rating = as.numeric(answers[[if ("z_score" %in% names(answers)) "z_score" else "rating"]])
)
per_item <- tabulate(ratings$item)
cat(nrow(ratings), "ratings of", nlevels(ratings$item), "items by", nlevels(ratings$rater),
    "raters\n")
shared <- droplevels(ratings[per_item[ratings$item] > 1, ])
if (length(unique(shared$rating)) < 2) {
  stop("Agreement is undefined: no item has two ratings, or all such ratings are the same.")
}

# ---- Intraclass correlations ----

icc_by_anova <- function() {
  wide <- tapply(ratings$rating, ratings[c("item", "rater")], identity)
  one <- function(...) unlist(irr::icc(wide, ...)[c("value", "lbound", "ubound")])
  rbind(one("twoway", "agreement"), one("twoway", "consistency"), one("oneway"))
}

# Variances by REML, in units of the residual one, and the mean squares that they imply.
# A factor's mean square is its variance plus the multiple of the residual variance (`error`)
# that makes the two uncorrelated. Its degrees of freedom are Satterthwaite's.
mean_squares <- function(factors) {
  formula <- reformulate(sprintf("(1 | %s)", factors), "rating")
  control <- lme4::lmerControl(optimizer = "bobyqa", check.conv.singular = "ignore")
  fit <- lme4::lmer(formula, ratings, REML = TRUE, control = control)
  theta <- sapply(lme4::VarCorr(fit)[factors], c) / sigma(fit)^2

  # Fisher's information is tr(P Vi P Vj) / 2, which needs only Z'PZ.
  z <- do.call(rbind, lapply(ratings[factors], Matrix::fac2sparse))
  block <- rep(seq_along(factors), sapply(ratings[factors], nlevels))
  zz <- as.matrix(Matrix::tcrossprod(z)) - tcrossprod(Matrix::rowSums(z)) / nrow(ratings)
  zpz <- solve(diag(nrow(zz)) + sweep(zz, 2, theta[block], "*"), zz)
  squares <- rowsum(t(rowsum(zpz^2, block)), block)
  traces <- rowsum(diag(zpz), block)
  mixed <- traces - squares %*% theta
  last <- nrow(ratings) - 1 - sum((traces + mixed) * theta)
  covariance <- solve(rbind(cbind(squares, mixed), c(mixed, last)) / 2, tol = 0)

  e <- length(factors) + 1
  error <- pmax(-covariance[-e, e] / covariance[e, e], 1e-6)
  sampling <- diag(covariance)[-e] - covariance[-e, e]^2 / covariance[e, e]
  list(variance = unname(theta), error = unname(error), residual_df = 2 / covariance[e, e],
       df = unname(2 * (theta + error)^2 / sampling))
}

with_limits <- function(ms, error_df = ms$residual_df, noise = 1) {
  f <- c(1, qf(c(0.975, 0.025), ms$df[1], error_df))
  variance <- pmax((ms$variance[1] + ms$error[1]) / f - ms$error[1], 0)
  variance / (variance + noise)
}

icc_by_reml <- function() {
  one_way <- with_limits(mean_squares("item"))
  if (nlevels(ratings$rater) == nrow(ratings)) return(rbind(one_way, NA, one_way))
  ms <- mean_squares(c("item", "rater"))
  rho <- ms$variance[1] / (sum(ms$variance) + 1)
  parts <- c(rho * (ms$variance[2] + ms$error[2]),
             (1 - rho) * ms$error[1] + rho * (1 - ms$error[2]))
  error_df <- sum(parts)^2 / sum(parts^2 / c(ms$df[2], ms$residual_df))
  rbind(with_limits(ms, error_df, 1 + ms$variance[2]), with_limits(ms), one_way)
}

complete <- all(per_item == nlevels(ratings$rater))
enough <- nlevels(shared$item) >= 2 && nrow(shared) >= 5
single <- if (!enough) matrix(NA, 3, 3) else if (complete) icc_by_anova() else icc_by_reml()
k <- 1 / mean(1 / per_item)
average <- ifelse(1 + (k - 1) * single > 1e-9, k * single / (1 + (k - 1) * single), NA)

# ---- Krippendorff's alpha, with a percentile bootstrap over items ----

values <- sort(unique(shared$rating))
counts <- Matrix::sparseMatrix(as.integer(shared$item), match(shared$rating, values), x = 1)
sizes <- tabulate(shared$item)
unequal <- sizes^2 - Matrix::rowSums(counts^2)
item_sums <- function(x) as.vector(counts %*% x)

alphas <- function(weights) {
  totals <- as.vector(weights %*% counts)
  n <- sum(totals)
  alpha <- function(within, overall) 1 - (n - 1) * sum(weights * within / (sizes - 1)) / overall
  by_distance <- function(x) {
    alpha(sizes * item_sums(x^2) - item_sums(x)^2, n * sum(totals * x^2) - sum(totals * x)^2)
  }
  if (max(totals) == n) return(rep(NA, 3))
  c(alpha(unequal, n^2 - sum(totals^2)),
    by_distance(cumsum(totals) - totals / 2),
    by_distance(values))
}

set.seed(1, kind = "Mersenne-Twister")
n_items <- nrow(counts)
resampled <- replicate(2000, alphas(tabulate(floor(runif(n_items) * n_items) + 1, n_items)))
limits <- t(apply(resampled, 1, quantile, c(0.025, 0.975), na.rm = TRUE))
if (n_items < 5) limits[] <- NA

results <- rbind(single, average, cbind(alphas(rep(1, n_items)), limits))
dimnames(results) <- list(
  c(sprintf("ICC(%s,%s)", c("A", "C", "1"), rep(c("1", "k"), each = 3)),
    paste0("alpha_", c("nominal", "ordinal", "interval"))),
  c("value", "low", "high")
)
cat(if (complete) "ANOVA," else "REML,", "k =", round(k, 3), "\n")
print(round(results, 4))
