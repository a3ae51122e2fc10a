"""Whether a survey's columns answer several questions, whose ratings must not be pooled."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain

from ....display.phrasing import listed, shortened
from ...evidence import phrases
from ...evidence.reading import Reading
from ...evidence.values import spelling
from ...evidence.wording import GRID
from ...tables import headers
from ...tables.numbers import is_missing, parse_number
from ...tables.packed import Sides

_BETWEEN_PHRASES = re.compile(r"\s[-–/]\s|[\[\]()\"“”«»\n]|(?<=[.?:])\s")
_AFTER_A_WORD = re.compile(r"(?<=[a-zà-ÿ])[ .](?=[A-Z¿])")
_NUMBERING = re.compile(r"\w{0,2}\d+[a-z]?[.):]")
_LOOPED = re.compile(r"(\d+)_(.+)")
_NUMBER_AT_THE_END = re.compile(r"\.?\d+$")
_MOST_WORDS = 100
_MOST_QUESTIONS = 12


def asked_after_each(reading: Reading, columns: list[str]) -> list[str]:
    """Return the columns of a question that comes again beside each of the others."""
    asked = [_NUMBER_AT_THE_END.sub("", reading.table.question(heading)) for heading in columns]
    usual = max(asked, key=Counter(asked).__getitem__, default="")
    again = [n for n, text in enumerate(asked) if text == usual]
    step = 1 if again[:1] == [0] and asked[-1] != usual else -1
    beside = [n + step for n in again if n + step >= 0 and asked[n + step] != usual]
    wordings = {reading.table.wording(columns[n]) for n in beside}
    is_regular = len(again) >= max(3, len(columns) / 4) and len(wordings) >= 0.8 * len(again)
    is_a_question = len(headers.words(usual)) > 1 or len({asked[n] for n in beside}) > 1
    return [columns[n] for n in again] if is_regular and is_a_question else []


def by_criterion(reading: Reading, items: list[str]) -> list[list[str]]:
    """Return the items as several tasks, where a few phrases in their questions sort them.

    Those phrases are criteria if they ask something, or if each comes with the same stimuli.
    """
    parts = {heading: _phrases(reading.table.question(heading)) for heading in items}
    uses = Counter(chain(*parts.values()))
    parts = {h: [phrase for phrase in own if uses[phrase] < len(items)] for h, own in parts.items()}
    fewest = max(3, len(items) / _MOST_QUESTIONS)
    often = {phrase for phrase in uses if uses[phrase] >= fewest}
    # A stimulus, or a part of one, may come as often as a criterion. Then its place tells.
    guesses = (
        {h: [phrase for phrase in own if phrase in often] for h, own in parts.items()},
        {h: own[-1:] for h, own in parts.items()},
        {h: own[:1] for h, own in parts.items()},
    )
    if crossed := [tasks for guess in guesses if (tasks := _crossed(parts, guess))]:
        return min(crossed, key=len)
    unnumbered = defaultdict(list)
    for heading, own in guesses[0].items():
        asking = (re.sub(r"\d+", "", each) for each in own if phrases.instructs(each))
        unnumbered[frozenset(asking)].append(heading)
    return [*unnumbered.values()] if len(unnumbered) > 1 and all(unnumbered) else []


def _crossed(parts: dict[str, list[str]], criteria: dict[str, list[str]]) -> list[list[str]]:
    """Return the columns of each criterion, if all but a stray one come with the same stimuli."""
    tasks = defaultdict(list)
    for heading, own in criteria.items():
        tasks[frozenset(own)].append(heading)
    stimuli = [
        {frozenset(parts[heading]) - criterion for heading in own}
        for criterion, own in tasks.items()
        if len(own) > 1
    ]
    shared = set.intersection(*stimuli) if 1 < len(stimuli) <= _MOST_QUESTIONS else set()
    is_crossed = len(shared) > 1 and len(shared) * len(stimuli) >= 0.7 * len(parts)
    return sorted(tasks.values(), key=lambda own: len(own) == 1) if is_crossed else []


def _phrases(question: str) -> list[str]:
    if " " in question or not any(map(str.isdigit, question)):  # "island_3" is one code.
        question = question.replace("_", "\n")
    # A word that is rated has no stop after it, as in "cup Valence".
    question = _AFTER_A_WORD.sub("\n", question, count=1) if question[:1].islower() else question
    parts = (part.strip() for part in _BETWEEN_PHRASES.split(question[:1000]))
    return [part for part in dict.fromkeys(parts) if part and not _NUMBERING.fullmatch(part)]


def by_scale_in_words(reading: Reading, items: list[str]) -> list[list[str]]:
    """Return the items as several tasks, where they are answered in different words or numbers."""
    words = {h: {spelling(c) for c in reading.values(h).counts if _is_a_word(c)} for h in items}
    if len(set().union(*words.values())) > _MOST_WORDS:
        return []
    scales: list[set[str]] = []
    for own in filter(None, words.values()):
        joined = own.union(*(scale for scale in scales if scale & own))
        scales = [scale for scale in scales if not scale & own] + [joined]
    # Good and bad items may share no word, but then their words make one scale together.
    whole = [scale for scale in scales if len(scale) > 3 or phrases.are_yes_and_no(scale)]
    tasks = [[h for h in items if words[h] & scale] for scale in whole]
    # Beside words, numbers are a scale of their own, unless the words only name its ends.
    if not any(reading.values(heading).given.size for heading in chain(*tasks)):
        tasks += filter(None, [[heading for heading in items if not words[heading]]])
    if len(tasks) < 2:
        return []
    tasks.sort(key=len, reverse=True)
    placed = set(chain(*tasks[1:]))
    return [[heading for heading in items if heading not in placed], *tasks[1:]]


def _is_a_word(cell: str) -> bool:
    return not is_missing(cell) and parse_number(cell) is None


def repeated_tasks(reading: Reading, items: list[str], pairs: dict[str, Sides]) -> list[list[str]]:
    """Return the items split by task, where most are asked more than once."""
    # Qualtrics heads each question of a loop with the number of its turn.
    turns = [_LOOPED.fullmatch(heading) for heading in items if reading.table.questions]
    if len(turns) > 3 and all(turns) and len({turn[1] for turn in turns[:2] if turn}) == 1:
        asked = defaultdict(list)
        for turn in filter(None, turns):
            asked[turn[2]].append(turn[0])
        return list(asked.values())
    alike = defaultdict(list)
    for heading in items:
        alike[pairs.get(heading) or _row(reading.table.wording(heading))].append(heading)
    groups = list(alike.values())
    if len(groups) < 2 or 2 * sum(len(group) > 1 for group in groups) <= len(groups):
        return [items]
    times = max(map(len, groups))
    if times > len(groups):  # The questions are alike, and the items are not in the headings.
        return groups
    return [[group[n] for group in groups if n < len(group)] for n in range(times)]


def _row(question: str) -> str:
    grid = GRID.fullmatch(question[:1000])
    return grid["row"] or grid["rest"] if grid else question


def ask_which_task(reading: Reading, tasks: list[list[str]], odd: Sequence[str] = ()) -> None:
    """Ask which of these sets of columns to read. The `odd` columns are in none of them."""
    table, named = reading.table, {}
    common = [_common_phrases(reading, task) for task in tasks]
    for number, (task, own) in enumerate(zip(tasks, common, strict=True), 1):
        # What tells the tasks apart may come after a long sentence.
        telling = " ".join(p for p in own if not all(p in other for other in common))
        first, question = table.position(task[0]) + 1, telling or table.question(task[0])
        named[f"Task {number}, from column {first}, “{shortened(question)}”"] = task
    across = _by_question(reading, tasks)
    left = f" No reading has {listed(map(table.question, odd), 3)}." if odd else ""
    reading.ask_which(
        f"its columns seem to hold {len(across or tasks)} different tasks or questions, whose "
        f"ratings should not be pooled.{left}",
        across | named,
    )


def _common_phrases(reading: Reading, task: list[str]) -> list[str]:
    first, *others = (_phrases(reading.table.question(heading)) for heading in task)
    return [phrase for phrase in first if others and all(phrase in other for other in others)]


def _by_question(reading: Reading, sets: list[list[str]]) -> dict[str, list[str]]:
    """A few questions such as "Is it fluent?" may come again for each item, not for each task."""
    asked, *others = {tuple(map(reading.table.wording, own)) for own in sets}
    if others or len(asked) > _MOST_QUESTIONS or 2 * sum("?" in q for q in asked) <= len(asked):
        return {}
    columns = zip(asked, zip(*sets, strict=True), strict=True)
    return {f"Question {n}, “{shortened(q)}”": [*own] for n, (q, own) in enumerate(columns, 1)}
