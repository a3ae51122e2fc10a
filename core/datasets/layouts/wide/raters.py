"""Which of the numeric columns beside a pair are raters."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np

from ....display.phrasing import listed
from ...evidence import vocabulary
from ...evidence.reading import TEXTS, Reading
from ...evidence.summaries import CENTRES, find_summaries
from ...evidence.values import LONG_SCALE, SHORT_SCALE, correlation
from ...tables import headers
from .verdict import (
    AGREEING,
    ENOUGH_ROWS,
    FINER,
    OTHER_SCALE,
    agree,
    is_far_above,
    is_unlikely_to_match,
    may_match_by_chance,
    verdict_on,
)


@dataclass
class RaterColumns:
    raters: list[str] = field(default_factory=list)
    why: str = ""
    sure: bool = False
    """They are headed as raters, or another column is their mean."""
    others: dict[str, str] = field(default_factory=dict)
    """Why each of the other columns is no rater."""
    summarised: bool = False


def find_raters(reading: Reading, pool: list[str], described: list[str]) -> RaterColumns:
    """Return the raters in a `pool` of columns. The `described` are headed as scores or sums."""
    groups = series(pool, reading)
    headed = [group for group in groups if _is_of_raters(reading, group, len(pool))]
    columns = {heading: reading.values(heading) for heading in (*described, *pool)}
    certain = {
        heading
        for group in headed
        for heading in [h for h in group if columns[h].coarse] or group
        if headers.key(heading) not in headers.RATING_WORDS
    }
    summaries, block = find_summaries(columns, pool, certain)
    if chance := [h for h in pool if may_match_by_chance(reading, h, summaries.get(h), block)]:
        summaries = {heading: kind for heading, kind in summaries.items() if heading not in chance}
        # Raters who agree closely match one another's median all the time.
        chance *= is_unlikely_to_match(list(map(reading.values, block[:13])))
    result = RaterColumns(others={h: f"the {kind} of the raters" for h, kind in summaries.items()})
    result.summarised = not set(CENTRES).isdisjoint(summaries.values())
    pool = [heading for heading in pool if heading not in summaries]
    headed = [[heading for heading in group if heading in pool] for group in headed]
    rivals = _parallel(headed, groups) or (groups if sum(map(len, groups)) == len(pool) else [])
    rivals = rivals if len(rivals) > 1 else _crossed(pool)
    if len(rivals) > 1:
        _ask_which_set(reading, rivals)
    if headed or result.summarised:
        result.raters, result.sure = headed[0] if headed else block, True
        result.why = "headed as a rater" if headed else "another column is their mean"
    else:
        result.raters, result.why = _sharing_a_scale(reading, pool, described), "shares a scale"
    if result.raters:
        if not result.sure and all(reading.values(h).counted for h in result.raters):
            why = "have mostly low numbers and a few high ones, as counts do."
            _ask_if_raters(reading, result.raters, why)
        elif not headed and (why := _unlike_raters(reading, result, pool, described)):
            _ask_if_raters(reading, result.raters, why)
        if pool != result.raters:  # The commonest answer's count may seem on another scale.
            _check_not_votes(reading, pool)
        _check_not_votes(reading, result.raters)
        _judge_each(reading, pool, result, chance)
    return result


def series(pool: Sequence[str], reading: Reading) -> list[list[str]]:
    """Return the groups of columns whose headings differ only by a number or a name."""
    groups = defaultdict(list)
    for heading in filter(reading.table.as_written, pool):
        groups[vocabulary.template(reading.table.as_written(heading))].append(heading)
    return [each for group in groups.values() for each in _rounds(reading, group) if len(each) > 1]


def _rounds(reading: Reading, group: list[str]) -> list[list[str]]:
    """Return a series in parts, where all its headings come again under another title."""
    again = defaultdict(list)
    for heading in group:
        again[reading.table.as_written(heading)].append(heading)
    if len(again) < 2 or len({*map(len, again.values())}) > 1:
        return [group]
    return [*map(list, zip(*again.values(), strict=True))]


def _is_of_raters(reading: Reading, group: list[str], among: int) -> bool:
    """Columns such as "sim1" and "sim2" are raters only if they hold what people type."""
    stem = set(vocabulary.template(group[0]))
    if not stem:
        return len(group) > 2
    if not stem.isdisjoint(headers.RATER_WORDS - {"human"}):
        return True
    typed = all(reading.values(heading).coarse for heading in group)
    # J1 to J6 are judges if they are most of the columns. Q1 and Q3 may be quartiles.
    lettered = len(group) > max(2, among / 2) and len("".join(stem)) == 1 and stem != {"q"}
    is_named = vocabulary.is_score(group[0]) or "model" in stem
    return typed and (is_named or (lettered and agree(reading, group)))


def _parallel(headed: list[list[str]], groups: list[list[str]]) -> list[list[str]]:
    """Return the sets of raters, with the other series whose headings end as theirs do."""

    def ends(group: list[str]) -> list[tuple[str, ...]]:
        return [headers.parts(heading)[1:] for heading in group]

    named = [own for own in map(ends, headed) if all(len("".join(end)) > 1 for end in own)]
    return headed + [group for group in groups if group not in headed and ends(group) in named]


def _crossed(pool: list[str]) -> list[list[str]]:
    """Return each question's columns, where headings such as "ana_fluency" name both."""
    words = [headers.words(heading) for heading in pool]
    if len(pool) < 4 or any(len(each) != 2 for each in words):
        return []
    sides = [list(dict.fromkeys(side)) for side in zip(*words, strict=True)]
    if len(sides[0]) * len(sides[1]) != len(pool) or min(map(len, sides)) < 2:
        return []
    side = max((0, 1), key=lambda n: (any(map(vocabulary.is_score, sides[n])), -len(sides[n])))
    return [[h for h, w in zip(pool, words, strict=True) if w[side] == q] for q in sides[side]]


def _ask_which_set(reading: Reading, sets: list[list[str]]) -> None:
    sets = [_without_summaries(reading, group) for group in sets]
    # Each set may instead be one rater's answers, as "Ana_1" and "Ana_2" are.
    if len({*map(len, sets)}) == 1 and len(sets) > len(sets[0]):
        sets = [*map(list, zip(*sets, strict=True)), *sets[:4]]
    reading.ask_which(
        "there are several sets of columns that could be the raters, such as those of "
        f"{listed(group[0] for group in sets[:2])}. They may answer different questions.",
        {f"The raters are {listed(group, 3)}": group for group in sets},
    )


def _without_summaries(reading: Reading, group: list[str]) -> list[str]:
    columns = {heading: reading.values(heading) for heading in group}
    summaries, _ = find_summaries(columns, group, [h for h in group if columns[h].whole])
    return [heading for heading in group if heading not in summaries]


def _sharing_a_scale(reading: Reading, pool: list[str], described: list[str]) -> list[str]:
    coarse = [heading for heading in pool if reading.values(heading).coarse]
    groups = [group for group in _by_scale(reading, coarse) if len(group) > 1]
    groups = [group for group in groups if reading.values(group[0]).top <= LONG_SCALE]
    if len(groups) > 1:
        groups = [group for group in groups if agree(reading, group)] or groups
    if len(groups) > 1:
        _ask_which_set(reading, groups)
    if groups:
        return groups[0]
    # Decimals are a slider's only if nothing says that they are means or a system's scores.
    if described or len(pool) < 3 or len(_by_scale(reading, pool)) > 1:
        return []
    columns = [reading.values(heading) for heading in pool]
    steps = max(
        10**values.decimals * np.ptp(values.given) for values in columns if values.given.size
    )
    plain = len(series(pool, reading)) == 1 or all(len(headers.words(h)) == 1 for h in pool)
    return pool if plain and steps <= LONG_SCALE + 1 and agree(reading, pool) else []


def _by_scale(reading: Reading, pool: list[str]) -> list[list[str]]:
    groups: list[list[str]] = []
    last = None
    for heading in sorted(pool, key=lambda heading: reading.values(heading).top):
        values = reading.values(heading)
        if last is None or is_far_above(values, last):
            groups.append([])
        groups[-1].append(heading)
        last = values
    return [sorted(group, key=reading.table.position) for group in groups]


def _judge_each(reading: Reading, pool: list[str], result: RaterColumns, chance: list[str]) -> None:
    """Each column is a rater, or is none for a reason, or else is asked about."""
    core, raters, doubtful = result.raters, [], []
    members = set(core)
    kin = {h for group in series(pool, reading) if not members.isdisjoint(group) for h in group}
    flanking = set() if result.sure or len(core) < 2 else _flanking(reading, core[:13])
    # Raters stand together, so a few on the other side of the sentences may be the design.
    texts = min(map(reading.table.position, reading.all(*TEXTS)), default=0)
    before = [heading for heading in core if reading.table.position(heading) < texts]
    apart = before if not result.sure and 2 * len(before) < len(core) else []
    for heading in pool:
        others = [other for other in core[:13] if other != heading]
        member, flanks = heading in members, heading in flanking
        verdict = verdict_on(reading, heading, others, member, result.sure, flanks)
        if heading in chance or (verdict is True and heading in apart):
            doubtful.append(heading)
        elif verdict is True:
            raters.append(heading)
        elif verdict is None or (verdict in (OTHER_SCALE, FINER) and heading in kin):
            doubtful.append(heading)
        else:
            result.others[heading] = str(verdict)
    if not result.sure:  # "sense1" and "sense2" stand or fall together.
        alike = [h for group in series(pool, reading) if {*group} & {*doubtful} for h in group]
        if len(alike) < len(raters):
            doubtful = list(dict.fromkeys(doubtful + alike))
            raters = [heading for heading in raters if heading not in alike]
    result.raters = raters or core
    if doubtful and len(raters) < 2 and not result.sure:
        _ask_if_raters(reading, [*raters, *doubtful], "do not look like raters who share a scale.")
    elif doubtful:
        is_one = "is a rater" if len(doubtful) == 1 else "are raters"
        cause = f"it is not clear whether {listed(doubtful)} {is_one}, like {listed(raters, 3)}."
        reading.ask_whether(cause, listed(doubtful, 3), raters, doubtful)


def _unlike_raters(
    reading: Reading, result: RaterColumns, pool: list[str], described: list[str]
) -> str:
    """Return why columns that share a scale may be statistics or facts about the items."""
    columns = list(map(reading.values, result.raters))
    if all(each.decimals > 1 and 1 < each.top <= SHORT_SCALE for each in columns):
        return "have decimals, as the means of groups do."
    rest = (reading.values(h) for h in (*pool, *described) if h not in result.raters)
    has_a_mean = any(not each.coarse and each.on_a_scale and each.top > 1 for each in rest)
    if result.summarised or len(reading.table.numbers) < ENOUGH_ROWS or not has_a_mean:
        return ""
    rising = np.array(sorted((each.clean for each in columns), key=np.nansum))
    if (np.diff(rising, axis=0) >= 0).all() and np.ptp(rising, axis=0).any():
        return "are in the same order in every row, as a minimum and a maximum are."
    if any(map(vocabulary.is_score, described)):
        return ""  # Columns that do not agree give way to it.
    # Two columns go together by chance too often.
    weak = len(columns) == 2 and (correlation(columns[0], columns[1:]) or 1) < 2 * AGREEING
    return "do not go together, as raters do." if weak or not agree(reading, result.raters) else ""


def _check_not_votes(reading: Reading, raters: list[str]) -> None:
    """Columns may count the raters who chose each answer: the more of one, the fewer of another."""
    numbers = np.column_stack([reading.values(heading).clean for heading in raters])
    totals = np.nansum(numbers, axis=1)
    if len(raters) <= 2 or len(totals) < ENOUGH_ROWS or not (numbers == 0).any():
        return
    ends = correlation(reading.values(raters[0]), [reading.values(raters[-1])]) or 0
    points = all(map(str.isdecimal, raters)) and ends < 0 and not agree(reading, raters)
    if points or (totals[0] and not np.ptp(totals)):
        why = "are headed as points" if points else f"add up to {totals[0]:g} in every row"
        needed = "Agreement needs each rater's own ratings, and a comparison needs their mean."
        _ask_if_raters(reading, raters, f"{why}, so they seem to count votes. {needed}")


def _ask_if_raters(reading: Reading, raters: list[str], why: str) -> None:
    lists = [name for name, made in reading.table.unpacked.items() if raters[0] in made]
    none = reading.naming("They are no ratings", ignore=lists, condition=[] if lists else raters)
    same = reading.naming("They are raters all the same", ratings=lists or raters)
    reading.ask(f"{listed(lists or raters, 4)} {why}", [none, same])


def _flanking(reading: Reading, core: list[str]) -> set[str]:
    """Return the columns that are in no series, and in a run of unrelated ones at either end."""
    typed = [h for h in reading.free() if reading.values(h).numeric and reading.values(h).coarse]

    def is_unrelated(heading: str) -> bool:
        others = [reading.values(other) for other in core if other != heading]
        return abs(correlation(reading.values(heading), others) or 0) < AGREEING

    runs = {heading for end in (typed, typed[::-1]) for heading in takewhile(is_unrelated, end)}
    return runs.difference(*series(typed, reading))
