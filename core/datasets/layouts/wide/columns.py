"""The wide layout: a row for each item, with a column for each rater or one of means."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from ....display.phrasing import listed, shortened
from ...evidence import vocabulary
from ...evidence.items import are_anonymous, item_codes, only_where, pair_codes
from ...evidence.reading import SIDES, TEXTS, Reading
from ...evidence.values import ColumnValues, determines, levels
from ...questions import Alternative
from ...tables import headers
from ...tables.options import ColumnRole
from ..lists import names_ratings
from ..trials import note_fillers, sort_out_rows
from .means import find_mean, with_their_spread
from .raters import RaterColumns, find_raters, series
from .verdict import agree, follows_closely, is_like_a_rater

_INITIALS = 3
_NOT_RATERS = "Not taken as raters:"


def read_wide(reading: Reading) -> None:
    """Give the roles of the id and of the raters or the mean."""
    for heading in set(reading.all(ColumnRole.RATER)) - reading.named:
        del reading.roles[heading]
    sort_out_rows(reading)
    note_fillers(reading)
    _find_id(reading)
    if not reading.is_named(ColumnRole.RATING, ColumnRole.RATINGS):
        earlier = reading.doubt
        _check_rows_are_items(reading)
        about_rows = reading.doubt
        _find_ratings(reading)
        if reading.options.pairs_only and reading.doubt is not about_rows:
            reading.doubt = earlier
            reading.give(ColumnRole.CONDITION, reading.rated, "no ratings are needed")
    else:
        _check_rows_are_items(reading)
    single = reading.all(ColumnRole.RATER) + reading.all(ColumnRole.RATING)
    if reading.one(ColumnRole.RATER) or (single and reading.one(ColumnRole.RATINGS)):
        reading.refuse(
            f"{reading.table.name}: {listed(single)} cannot have that role beside the others.",
            "Ratings come as a rater and a rating column (long), as one column for each rater "
            "(wide), or as one rating column of means.",
        )
    if not (reading.rated or reading.all(*TEXTS)):
        reading.refuse(
            f"{reading.table.name} has neither pairs nor ratings. Read as {reading.table.form}, "
            f"it has {listed(reading.table.header)}.",
            "Say which columns hold them (--column HEADING=sentence_a).",
        )


def _find_id(reading: Reading) -> None:
    """An "item" that stands for several pairs, one for each condition, is no id."""
    free, worded = reading.free(), bool(reading.all(*TEXTS))
    possible = [h for h in headers.item_ids(free) if not worded or reading.values(h).unique]
    if not worded:
        possible += [h for h in free[:1] if reading.values(h).textual and reading.values(h).unique]
    # Among the raters' initials, "ID" is one more.
    initials = [h for h in free if h.isalpha() and h.isupper() and len(h) <= _INITIALS]
    among = ["ID"] * (worded and "ID" in initials[1:] and len(initials) > 2)
    among = [h for h in among if reading.values(h).numeric and not reading.values(h).unique]
    certain = [heading for heading in headers.certain(free, ColumnRole.ID) if heading not in among]
    reading.give_first(
        ColumnRole.ID, certain + [h for h in possible if h not in among], "its heading"
    )
    if not reading.one(ColumnRole.ID) or reading.is_named(ColumnRole.ID):
        return
    for heading in filter(vocabulary.is_condition, reading.table.header):
        fits = reading.roles.get(heading, ColumnRole.CONDITION) is ColumnRole.CONDITION
        if fits and not determines(item_codes(reading), reading.values(heading).codes):
            reading.give(ColumnRole.ID, [heading], "it tells items apart")


def _check_rows_are_items(reading: Reading) -> None:
    """Rows that repeat an item may be single ratings, or answers to several questions."""
    ids = reading.all(ColumnRole.ID)
    items, rows = item_codes(reading), len(reading.table.numbers)
    pairs = pair_codes(reading, either_order=False)
    free = [heading for heading in reading.free() if not vocabulary.is_score(heading)]
    telling = [h for h in free if _tells_apart(reading, h, items)]
    telling.sort(key=lambda heading: 2 * len(reading.values(heading).counts) > rows)
    if any(map(vocabulary.is_question, free)) and pairs is not None and not reading.options.layout:
        asked = [h for h in free if vocabulary.is_question(h) and _tells_apart(reading, h, pairs)]
        items, telling = (pairs, asked) if asked and 2 * levels(pairs) <= rows else (items, telling)
    if levels(items) == rows or not any(
        reading.values(h).numeric for h in (*reading.free(), *reading.rated)
    ):
        return
    by_design = any(map(vocabulary.is_condition, telling)) or reading.options.layout
    if not ids and (by_design or rows < max(2 * levels(items), 4)):
        return
    anonymous = are_anonymous(reading, items) and rows > 3 and not reading.options.layout
    if ids and not (telling or anonymous):
        return  # An id that is there twice is refused with its rows.
    # It may take two columns, such as a rater's and a session's, to tell the rows apart.
    varying = [h for h in free if reading.values(h).textual and not reading.values(h).unique]
    telling = telling or [h for h in varying if not determines(items, reading.values(h).codes)]
    readings = [
        Alternative("A row is one rating, by an unnamed rater", {"layout": "long"})
    ] * anonymous
    numeric = [h for h in reading.table.header if reading.values(h).numeric]
    one_rating = headers.find(numeric, ColumnRole.RATING)
    for heading in telling[:3]:
        name, values = f"“{shortened(heading)}”", reading.values(heading)
        if not vocabulary.is_question(heading) and not reading.options.layout:
            readings.append(reading.naming(f"A row is one rating, by {name}", rater=[heading]))
        few = values.textual and 2 * len(values.counts) <= rows
        if (few and not one_rating) or vocabulary.is_question(heading):
            readings += only_where(reading, heading)
    own = Alternative("Each row is an item of its own", {"layout": "wide"})
    if ids and levels(item_codes(reading)) < rows:
        role = {"id": [*ids, *telling[:1]]} if telling else {"ignore": ids}
        own = reading.naming(own.label, **role)
    reading.ask(
        f"it has {rows:,} rows for only {levels(items):,} different items, and no column that "
        "names the rater.",
        [*readings, own],
    )


def _tells_apart(reading: Reading, heading: str, items: np.ndarray) -> bool:
    values = reading.values(heading)
    gained = levels(items, values.codes)
    labels = values.textual or (
        values.whole and gained == len(items) and not headers.names_one_rater(heading)
    )
    return labels and not values.unique and gained >= 0.9 * len(items) > levels(items)


def _find_ratings(reading: Reading) -> None:
    numeric = [
        heading
        for heading in reading.free()
        if reading.values(heading).numeric
        or headers.names_one_rater(heading)
        or (headers.key(heading) == "rating" and reading.values(heading).filled)
    ]
    # "N1" to "N5" are natives, and no counts.
    coded = series([h for h in numeric if re.fullmatch(r"[A-Za-z]\d+", h)], reading)
    lettered = {heading for own in coded if len(own) > 2 for heading in own}
    others = {h: why for h in numeric if h not in lettered and (why := _ruled_out(reading, h))}
    rest = [heading for heading in numeric if heading not in others]
    in_series = {heading for group in series(rest, reading) for heading in group}
    in_series.update(_heading_for_several(reading, rest))
    alone = [h for h in rest if h not in in_series and not headers.names_one_rater(h)]
    scores = list(filter(vocabulary.is_score, alone))
    pool = [heading for heading in rest if heading not in scores]
    described = scores + [
        h for h in others if vocabulary.is_summary(h) and reading.values(h).numeric
    ]
    if len(lists := list(reading.table.unpacked.values())) == 1:
        others |= {h: "beside a list of ratings" for h in pool if h not in lists[0]}
        pool = list(lists[0])
    elif lists:
        names = list(reading.table.unpacked)
        reading.ask(
            f"{listed(names)} each list ratings, which may answer different questions.",
            [reading.naming(f"The ratings are in {listed([h])}", ratings=[h]) for h in names],
        )
    result = find_raters(reading, pool, described)
    others |= result.others
    _check_list_has_the_mean(reading, result, scores)
    _check_initials(reading, result, [h for h in others if h not in result.others])
    if result.raters and _raters_win(reading, result, scores):
        reading.give(ColumnRole.RATINGS, result.raters, result.why)
        _check_annotated(reading, result.raters)
        others = dict.fromkeys(scores, "a score for the whole item") | others
    else:
        others = {h: why for h, why in others.items() if h not in scores}
        rescaled = [heading for heading in others if vocabulary.is_rescaled(heading)]
        rest = with_their_spread(reading, others) * (not scores)
        rest += [heading for heading in pool if heading not in others]
        find_mean(reading, scores or ([] if pool else rescaled), rest)
        others = dict.fromkeys(scores + pool, "beside a column of means") | others
    others = {heading: why for heading, why in others.items() if heading not in reading.roles}
    reading.set_aside(ColumnRole.CONDITION, others, _NOT_RATERS)
    _note_words(reading)


def _check_list_has_the_mean(reading: Reading, result: RaterColumns, scores: list[str]) -> None:
    """A list under any other heading than that of ratings may hold lengths or positions."""
    lists = [h for h in reading.table.unpacked if not names_ratings(h)]
    if lists and scores and not result.summarised:
        name, score = listed(lists[:1]), listed(scores[:1])
        reading.ask(
            f"{score} is not the mean of the numbers listed under {name}.",
            [
                reading.naming(f"{score} is the mean rating", rating=scores[:1], ignore=lists),
                reading.naming(f"The ratings are in {name}", ratings=lists[:1]),
            ],
        )


def _check_initials(reading: Reading, result: RaterColumns, ruled_out: list[str]) -> None:
    """A heading such as "N", "ID" or "Min" may be a rater's, if the values are like theirs."""
    if result.sure or not result.raters:
        return
    short = [h for h in ruled_out if len(h) <= _INITIALS]
    if doubtful := [h for h in short if is_like_a_rater(reading, h, result.raters)]:
        names = listed(doubtful)
        cause = (
            f"it is not clear whether {names} may name a rater, like {listed(result.raters, 3)}."
        )
        reading.ask_whether(cause, names, result.raters, doubtful)


def _check_annotated(reading: Reading, raters: list[str]) -> None:
    """One rater may write "5 or 6" or "~4" in most cells, so that the column passes for text."""
    places = list(map(reading.table.position, raters))
    given = [reading.values(heading).given for heading in raters]
    points = {f"{point:g}" for point in np.unique(np.concatenate(given))}
    free = set(reading.free())
    doubtful = [
        heading
        for heading in reading.table.header[max(0, min(places) - 1) : max(places) + 2]
        if heading in free and _writes_points(reading, heading, points, raters)
    ]
    if doubtful:
        names = listed(doubtful)
        example = listed([shortened(reading.values(doubtful[0]).words[0])])
        reading.ask(
            f"{names} may be a rater's, but has cells such as {example}. If it is, write one "
            "number in each cell.",
            [reading.naming(f"Without {names}", ratings=raters)],
        )


def _writes_points(reading: Reading, heading: str, points: set[str], raters: list[str]) -> bool:
    """Return whether a column's words have points of the scale in them, which follow the raters."""
    values = reading.values(heading)
    if not values.textual or vocabulary.is_score(heading) or _ruled_out(reading, heading):
        return False
    if vocabulary.is_beside_a_sentence(heading) or heading.islower() != raters[0].islower():
        return False
    numbers = {cell: re.findall(r"\d+", cell[:30]) for cell in values.counts}
    firsts = [own[0] if own and own[0] in points else "" for own in map(numbers.get, values.cells)]
    first = ColumnValues(firsts, (), {})
    is_graded = first.filled >= 0.8 * values.filled and len(first.counts) > 3
    return is_graded and follows_closely(reading, first, raters)


def _heading_for_several(reading: Reading, numeric: list[str]) -> list[str]:
    """A heading such as "scores" may stand for its column and for the bare ones after it."""
    headed = [n for n, heading in enumerate(numeric) if reading.table.as_written(heading)]
    further = {numeric[n]: after - n - 1 for n, after in pairwise([*headed, len(numeric)])}
    several = (h for h, count in further.items() if count > 1 or (count and h.endswith("s")))
    return [h for h in several if reading.values(h).coarse and not vocabulary.is_mean(h)]


def _ruled_out(reading: Reading, heading: str) -> str | None:
    """Return why a column's heading shows that it holds no ratings."""
    values = reading.values(heading)
    if headers.names_one_rater(heading):
        return None
    # "Max" or "SD" may be one of the raters, who give whole numbers.
    if vocabulary.may_be_a_name(heading) and (values.coarse or headers.key(heading) == "max"):
        ends = {"min", "max"}.intersection(map(headers.key, reading.table.header))
        return "a summary" if len(ends) == 2 and headers.key(heading) in ends else None
    if headers.is_id(heading) or headers.is_pair(heading) or heading == "#":
        return "an id"
    if headers.is_design(heading) or vocabulary.is_condition(heading):
        return "part of the design"
    if vocabulary.is_summary(heading) or vocabulary.is_rescaled(heading):
        return "a summary"
    first, *rest = headers.parts(heading) or ("",)
    means = filter(vocabulary.is_mean, reading.table.header) if first in ("vote", "votes") else ()
    if rest and any(list(headers.parts(mean)[1:]) == rest for mean in means):
        return "a summary"  # "Votes_Clarity" counts the ratings behind "MOS_Clarity".
    return "a measure that no rater gave" if vocabulary.is_measure(heading) else None


def _raters_win(reading: Reading, result: RaterColumns, scores: list[str]) -> bool:
    """Beside raters, a column headed as the rating is their mean, or else a doubt."""
    rivals = [h for h in headers.certain(scores, ColumnRole.RATING) if h not in result.others]
    if result.sure:
        rivals = [heading for heading in rivals if headers.key(heading) == "rating"]
    elif scores and not agree(reading, result.raters):
        if len(result.raters) < 3 or [result.raters] != series(result.raters, reading):
            return False
        rivals = scores  # A series on one scale is too like raters to be passed over.
    # Means without pairs would serve for nothing.
    if rivals and reading.all(*SIDES):
        reading.ask(
            f"{listed(rivals[:1])} is not the mean of {listed(result.raters, 4)}, and either could "
            "hold the ratings.",
            [
                reading.naming("Those columns are raters", ratings=result.raters),
                reading.naming(f"{listed(rivals[:1])} is the mean rating", rating=rivals[:1]),
            ],
        )
    return True


def _note_words(reading: Reading) -> None:
    texts = [heading for heading in reading.free() if reading.values(heading).textual]
    if mixed := [heading for heading in texts if reading.values(heading).given.size]:
        reading.notices.append(f"{_NOT_RATERS} {listed(mixed)}: most cells are text.")
    few = [h for h in texts if len(reading.values(h).words) <= 11 and not reading.values(h).prose]
    uses = Counter(word for heading in few for word in reading.values(heading).words)
    usual = max(uses, key=uses.__getitem__, default="")
    first = {w for h in few if usual in reading.values(h).words for w in reading.values(h).words}
    alike = [heading for heading in few if first.intersection(reading.values(heading).words)]
    if len(alike) > 1 and not reading.rated and _are_answers(reading, alike):
        reading.give(ColumnRole.RATINGS, alike, "it shares a scale in words")
    elif len(alike) > 1 and not reading.rated:
        reading.notices.append(
            f"{listed(alike)} hold words, such as {listed(sorted(first), 7)}. If they are ratings, "
            "give each its number (--label)."
        )


def _are_answers(reading: Reading, alike: list[str]) -> bool:
    """Return whether most columns have several words, and none is headed as something else."""
    graded = 2 * sum(len(reading.values(heading).words) > 2 for heading in alike) > len(alike)
    kinds = any(vocabulary.names_a_kind(h) or _ruled_out(reading, h) for h in alike)
    # "pos_a" and "pos_b" describe the two sides.
    twins = len(alike) == 2 and not set(headers.parts(alike[0])).isdisjoint(headers.parts(alike[1]))
    twins = twins and not all(map(headers.names_one_rater, alike))
    return graded and not (kinds or twins or reading.options.pairs_only)
