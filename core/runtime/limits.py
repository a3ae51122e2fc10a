"""Limits on what users bring, set well above real use. `docs/formats.md` lists them."""

MEGABYTE = 1024 * 1024

UPLOAD_BYTES = 200 * MEGABYTE
UNPACKED_BYTES = 500 * MEGABYTE
TABLE_ROWS = 1_000_000
TABLE_COLUMNS = 20_000
TABLE_CELLS = 10_000_000
SENTENCE_CHARACTERS = 5_000
TYPED_TEXTS_CHARACTERS = 100_000
"""Pasted into the Constructions page, for counting."""
QUERY_CHARACTERS = 1_000
QUERY_SLOTS = 40
VISITOR_QUERY_SECONDS = 30
"""Of processor time, for one query on the Constructions page. The owner has ten times as long."""
DOWNLOADED_LINES = 20_000
"""Lines of a concordance that the page gives as a file. `parella grammar query` has no limit."""
BERT_TOKENS = 512
"""In one sentence, or fewer where the model has fewer positions."""

STUDY_PAIRS = 100_000
"""Pairs in one study."""
PAIRS_PER_RATER = 10_000
"""Pairs that one rater gets."""
STUDY_TEXT_CHARACTERS = 50_000
"""A study's instructions, its consent text, or a question."""
NAME_CHARACTERS = 100
"""The name of a study, a scale or a rater, and a participant's id."""
COMMENT_CHARACTERS = 2_000
"""A rater's comment, or their answer to a background question."""
REQUEST_BYTES = MEGABYTE
"""One request from the rating page."""
ANSWERS_PER_REQUEST = 50
"""Answers in one request from the rating page, which sends the rest in the next."""
ANSWERS_PER_TRIAL = 100
"""How often a rater may answer the same pair."""
UNPLACED_ANSWERS = 20_000
"""Answers that fit no trial, in one study. Past it, they stay in the rater's browser."""
REQUESTS_PER_RATER_MINUTE = 1_200
"""Requests from one rater in a minute. Past it, answers wait in the browser."""
NEW_RATERS_PER_MINUTE = 2_000
"""New raters by one open link in a minute."""
RATERS_PER_STUDY = 10_000
"""Raters in one study, by either kind of link."""
WIDE_CELLS = 8_000_000
"""Pairs times raters times scales, in a wide export. The long one has no such limit."""
FACTOR_LEVELS = 40
"""Conditions in an analysis of effects: one factor's levels, or the cells of two."""
FITTING_SECONDS = 30
"""For one mixed model in the app."""
OWNERS_PATIENCE = 20
"""How many times as long the owner's may take, on Effects or for a release."""
MIXED_MODEL_CELLS = 250_000_000
"""Numbers that REML keeps: enough for 15,000 raters, each with any of as many items."""

CORPUS_SENTENCE_BYTES = 16 * MEGABYTE
"""One sentence of CoNLL-U. A corpus is read in blocks, so its own size has no limit."""
RAW_PARAGRAPH_CHARACTERS = 200_000
"""Raw text to parse with no space or line end in it."""
SPACE_UNPACKED_BYTES = 8_000 * MEGABYTE
"""A space, unpacked."""

VISITORS_AT_WORK = 3
"""Visitors' pages that are computed at once. The others wait, in the order in which they came."""
VISITORS_WAITING = 50
VISITOR_SECONDS = 60
"""Processor time for one of a visitor's pages or downloads."""
VISITOR_BYTES = 2_000 * MEGABYTE
"""How much the pages' process may grow meanwhile."""

EXPLAINED_WORDS = 100
"""Content words in a sentence whose score is explained. Scoring has no such limit."""
DEMO_PAIRS = 2_000
"""Pairs in a demo, which holds the explanation of each."""
SCORE_CACHE_BYTES = 500 * MEGABYTE
"""Past it, the cached scores that were used longest ago are deleted."""
SPACE_CACHE_BYTES = 1_000 * MEGABYTE
"""The same for spaces' unpacked arrays."""
