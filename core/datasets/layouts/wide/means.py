"""Which column holds each item's mean rating, in a file that has no single ratings."""

import re
from collections.abc import Iterable

import pandas as pd

from ....display.phrasing import listed
from ...evidence import vocabulary
from ...evidence.reading import Reading
from ...tables import headers
from ...tables.options import ColumnRole
from .verdict import is_planned

_BESIDE_A_MEAN = re.compile(r"(?i:median|mdn)|(?<![A-Za-z])DE\W*$")
"""Spanish shortens the standard deviation to DE."""


def find_mean(reading: Reading, scores: list[str], pool: list[str]) -> None:
    """Give the role of the rating to one of the `scores`, or else of the `pool`, or ask."""
    scores = scores + list(filter(vocabulary.is_score, pool))
    candidates = plainest_scores(reading, scores) or pool
    vague = not headers.certain(candidates, ColumnRole.RATING)
    if vague and all(reading.values(heading).coarse for heading in candidates):
        # The mean may be under an unknown heading, beside a median or a number of responses.
        finer = (h for h in pool if h not in candidates and not reading.values(h).coarse)
        candidates = candidates + [h for h in finer if reading.values(h).top > 1]
    if list(map(headers.key, candidates)) != ["rating"]:
        # Whatever it is called, a column with a spread of its own is a mean.
        spreads = [headers.key(h) for h in reading.table.header if vocabulary.is_summary(h)]
        means = (h for h in pool if any(each.startswith(headers.key(h) or "?") for each in spreads))
        candidates = list(dict.fromkeys([*candidates, *means]))
    if len(candidates) == 1 and not scores and (why := _unlike_ratings(reading, candidates[0])):
        name = listed(candidates)
        reading.ask(
            f"nothing shows that {name} holds ratings: {why}.",
            [
                reading.naming(f"{name} is the mean rating", rating=candidates),
                reading.naming("There are no ratings", condition=candidates),
            ],
            "If it does, head it rating.",
        )
        reading.give(ColumnRole.CONDITION, candidates, why)
    elif len(candidates) == 1:
        # One column of whole numbers under a name is one rater.
        values = reading.values(candidates[0])
        alone = headers.names_one_rater(candidates[0]) or (
            not scores and values.coarse and any(reading.table.written)
        )
        role = ColumnRole.RATINGS if alone else ColumnRole.RATING
        reading.give(role, candidates, "it is the only column of ratings")
    elif candidates:
        readings = [
            reading.naming(f"The mean rating is {listed([h])}", rating=[h]) for h in candidates[:6]
        ]
        if set(candidates) <= set(pool) or all(reading.values(h).coarse for h in candidates):
            readings.append(reading.naming("They are raters all the same", ratings=candidates))
        if not scores:
            readings.append(reading.naming("None holds ratings", condition=pool))
        reading.ask(
            f"{listed(candidates)} could each hold the ratings, and they do not look like raters "
            "who share a scale.",
            readings,
        )


def _unlike_ratings(reading: Reading, heading: str) -> str:
    """Return why a column that is not headed as ratings may hold counts or a system's scores."""
    values = reading.values(heading)
    if headers.names_one_rater(heading) or not values.given.size:
        return ""
    span = f"from {values.given[0]:g} to {values.given[-1]:g}"
    if values.counted or (values.mostly_ones and not reading.table.as_written(heading)):
        return f"its numbers run {span}, and most are low, as counts are"
    if values.whole and values.given.size >= 8 and len(values.counts) <= 4 and is_planned(values):
        return "its numbers rise or go round in turn, as those of lists do"
    if not values.on_a_scale:
        return f"its numbers run {span}, which is no usual scale"
    if reading.table.as_written(heading) and values.top <= 1 and not values.coarse:
        return f"its numbers run {span}, as a system's scores may"
    return ""


def plainest_scores(reading: Reading, scores: list[str]) -> list[str]:
    """Return the columns headed as ratings, less those that only repeat or stand beside one."""
    if plain := [heading for heading in scores if headers.key(heading) == "rating"]:
        return plain[:1]
    scores = [h for h in scores if not reading.values(h).narrow] or scores
    scores = [h for h in scores if not vocabulary.is_rescaled(h)] or scores
    if any(map(vocabulary.is_mean, scores)):
        scores = [h for h in scores if not _BESIDE_A_MEAN.search(h)] or scores
    named = headers.certain(scores, ColumnRole.RATING)
    vague = [h for h in scores if headers.key(h) in ("label", "value", "valor", "answer")]
    if len(named) == 1 == len(scores) - len(vague):
        return named
    ranks: dict[bytes, str] = {}
    for heading in named + scores:
        ranked = pd.Series(reading.values(heading).numbers).rank().fillna(0).to_numpy()
        ranks.setdefault(ranked.tobytes() if len(ranked) > 5 else heading.encode(), heading)
    return list(ranks.values())


def with_their_spread(reading: Reading, others: Iterable[str]) -> list[str]:
    """Return those such as "Conc.M" beside "Conc.SD", which may be ratings whatever they name."""
    keys = set(map(headers.key, reading.table.header))
    stems = {h: re.fullmatch("(.+?)(m|mean|media)", headers.key(h)) for h in others}
    means = (
        h
        for h, stem in stems.items()
        if stem and not keys.isdisjoint({f"{stem[1]}sd", f"{stem[1]}dt"})
    )
    return [heading for heading in means if not vocabulary.is_a_time(heading)]
