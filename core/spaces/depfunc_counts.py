"""Making `gl-depfunc` from the authors' files of counts."""

import polars as pl

from ..corpus.counting import LINK, CorpusCounts
from ..corpus.relations import NOUN, OBJECT, SUBJECT, VERB
from ..datasets.catalogue import download
from .assembly import assemble
from .depfunc import FILES, RECIPE, origin
from .space import Space

_RELATIONS = {"Subj": SUBJECT, "Dobj": OBJECT}


def build() -> Space:
    """Return the space, after fetching the authors' files if need be."""
    facts = pl.DataFrame(
        sorted({fact for file in FILES for fact in _facts(file)}),
        {"head": str, "relation": str, "dependent": str, "count": int},
        orient="row",
    ).with_columns(pl.col("head", "dependent").str.to_lowercase().str.normalize("NFC"))
    return assemble(_counts(facts), RECIPE, origin())


def _facts(file: str) -> list[tuple[str, str, str, int]]:
    """Return the facts of lines such as `Dobj_down_<verb> <noun> 72`. `up` files repeat some."""
    facts = []
    for line in download.fetch(download.DEPFUNC, file).read_text("utf-8").split("\n")[:-1]:
        context, word, count = line.split(" ")
        relation, direction, other = context.split("_", 2)
        head, dependent = (other, word) if direction == "down" else (word, other)
        facts.append((head, _RELATIONS[relation], dependent, int(count)))
    return facts


def _counts(facts: pl.DataFrame) -> CorpusCounts:
    """Return counts in which a word is as frequent as its dependencies, and is its only form."""
    words = pl.concat(
        facts.group_by(lemma=role).agg(pl.col("count").sum()).with_columns(tag=pl.lit(tag))
        for role, tag in (("head", VERB), ("dependent", NOUN))
    ).with_row_index("word")

    def numbered(role: str, tag: str) -> pl.Expr:
        tagged = words.filter(tag=tag)
        return pl.col(role).replace_strict(tagged["lemma"], tagged["word"])

    relations = list(_RELATIONS.values())
    links = facts.with_columns(
        numbered("head", VERB),
        numbered("dependent", NOUN),
        pl.col("relation").cast(pl.Enum(relations)).to_physical(),
    )
    return CorpusCounts(
        words.select("lemma", "tag", "count"),
        relations,
        links.group_by(LINK).agg(pl.col("count").sum()),
        words.select("word", "count", form="lemma"),
    )
