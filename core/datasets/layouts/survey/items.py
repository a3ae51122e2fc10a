"""Which of a survey's columns are items: they share a scale and a form."""

import re
from collections import Counter, defaultdict
from itertools import chain, takewhile

import numpy as np

from ....display.phrasing import listed
from ...evidence import phrases, vocabulary
from ...evidence.choice_codes import could_be_codes
from ...evidence.reading import Reading
from ...evidence.summaries import find_summaries
from ...evidence.values import LONG_SCALE, SHORT_SCALE
from ...evidence.wording import GRID, question_pairs
from ...tables import headers
from ...tables.packed import Sides
from .odd_items import (
    about_nobody,
    cut_off,
    if_few,
    may_be_rated,
    odd_at_the_ends,
    shape,
    unlike_the_rest,
)
from .tasks import (
    ask_which_task,
    asked_after_each,
    by_criterion,
    by_scale_in_words,
    repeated_tasks,
)
from .yes_or_no import with_two_answers, yes_or_no_apart

_A_REMARK = re.compile(r" - (comments?|coment[aá]rios?|[^-]*\(.*(specify|especifi\w+)\)):?$", re.I)
_PAIR, _TEXT, _CODE, _GRID = "pair", "text", "code", "grid"
_MOST_FORMS = 6
_ABOUT_THE_RESPONDENT = "about the respondent"


def find_items(reading: Reading) -> tuple[list[str], dict[str, str]]:
    """Return the columns that are items, and why each other column of answers is none."""
    free = [h for h in reading.free() if len(headers.words(h)) > 3 or not headers.is_id(h)]
    again = asked_after_each(reading, _answers(reading, free))
    checks = _checks(reading, _without(free, again))
    answers = _answers(reading, _without(free, checks + again))
    others = _off_the_scale(reading, answers)
    drills = _practice_and_checks(reading, answers)
    asked = _without(answers, [*others, *drills])
    pairs = question_pairs(reading, asked or answers)
    others = {heading: why for heading, why in others.items() if heading not in pairs} | drills
    columns = [heading for heading in answers if heading not in others]
    forms = _by_form(reading, columns, pairs)
    if not forms:
        return [], others
    background = {h for h in columns if h not in pairs and _is_background(reading, h)}
    background -= _words_among_the_items(reading, columns, background)
    background -= _statements_among_the_items(reading, columns, background)
    main = max(forms, key=lambda form: (form == _PAIR, len(set(forms[form]) - background)))
    sets = [group for group in forms.values() if len(set(group) - background) >= 2]
    scattered = len(sets) > _MOST_FORMS or 3 * len(forms[main]) < len(columns) - len(background)
    if main != _PAIR and scattered:
        # Beside codes such as "island_3" and "filler_1", a plain word is still none of them.
        plain = forms.get(_TEXT, []) if 4 * len(forms.get(_TEXT, [])) <= len(columns) else []
        plain = plain if all(form.startswith(_CODE) or form == _TEXT for form in forms) else []
        main = _CODE if plain else _TEXT
        forms = {_TEXT: plain, main: [heading for heading in columns if heading not in plain]}
    items = [heading for heading in forms[main] if heading not in background]
    doubtful = []
    if main == _TEXT:
        strangers = odd_at_the_ends(reading, items)
        items = _without(items, strangers)
        doubtful = about_nobody(reading, [h for h in columns if h in background], items)
        background.update(
            heading
            for heading in _without(strangers, may_be_rated(reading, strangers, items))
            if vocabulary.may_be_background(reading.table.question(heading))
        )
        doubtful += [heading for heading in strangers if heading not in background]
        doubtful += cut_off(reading, items, background)
    doubtful += unlike_the_rest(reading, items, are_pairs=main == _PAIR)
    doubtful += _odd_ones(reading, items, [h for h in forms[main] if h in background], main)
    doubtful = list(dict.fromkeys(doubtful + _in_the_midst(reading, items, background, main)))
    items = [heading for heading in items if heading not in doubtful]
    rivals = []
    for form, group in forms.items():
        broad = [h for h in group if h not in background and not reading.values(h).yes_or_no]
        if form not in (main, _TEXT) and len(broad) >= min(max(3, len(items) // 4), len(items)):
            rivals.append([heading for heading in group if heading not in background])
        elif form != main:
            doubtful += [heading for heading in broad if _may_be_an_item(reading, heading, main)]
    kept = {*items, *doubtful}
    others |= {
        h: _ABOUT_THE_RESPONDENT if h in background else "not worded like the items"
        for h in columns
        if h not in kept
    }
    tasks = by_criterion(reading, items) or by_scale_in_words(reading, items)
    tasks = tasks or repeated_tasks(reading, items, pairs)
    others |= dict.fromkeys(checks, "answered by yes or no")
    others |= dict.fromkeys(again, "asked again after each item")
    rivals += filter(None, [again, checks] if main != _PAIR else [])
    if len(tasks := [*tasks, *rivals]) > 1:
        ask_which_task(reading, tasks, doubtful)
    elif doubtful:
        names = listed(map(reading.table.question, doubtful), 3)
        cause = (
            f"it is not clear whether {names} belong{'s' * (len(doubtful) == 1)} with the items."
        )
        reading.ask_whether(cause, names, items, doubtful)
    return items, others


def _without(columns: list[str], some: list[str]) -> list[str]:
    left_out = set(some)
    return [heading for heading in columns if heading not in left_out]


def _practice_and_checks(reading: Reading, answers: list[str]) -> dict[str, str]:
    asked = reading.table.question
    coded = filter(vocabulary.marks_no_item, answers) if reading.table.questions else ()
    # An item may also end "Please choose from 1 to 7", but most raters obey a check.
    told = {h: reading.values(h).counts for h in answers if phrases.tells_the_answer(asked(h))}
    checks = [h for h, counts in told.items() if 4 * max(counts.values()) >= 3 * counts.total()]
    examples = [heading for heading in answers if vocabulary.labels_practice(asked(heading))]
    others = dict.fromkeys([*coded, *if_few(checks, answers)], "practice or a check")
    return others | dict.fromkeys(if_few(examples, answers), "practice")


def _checks(reading: Reading, free: list[str]) -> list[str]:
    asked = [heading for heading in free if not _is_background(reading, heading)]
    two_valued = with_two_answers(reading, asked)
    return yes_or_no_apart(reading, two_valued, _answers(reading, _without(asked, two_valued)))


def _answers(reading: Reading, free: list[str]) -> list[str]:
    """Return the columns of numbers, and those of words if many share their words."""
    free = [heading for heading in free if not _is_beside_a_scale(reading, heading)]
    numeric = [heading for heading in free if reading.values(heading).numeric]
    textual = [heading for heading in free if reading.values(heading).textual]
    uses = Counter(word for heading in textual for word in reading.values(heading).words)
    mixed = [h for h in free if reading.values(h).given.size]
    scale = {word for heading in mixed for word in reading.values(heading).words}
    worded = [h for h in textual if any(uses[word] > 1 for word in reading.values(h).words)]
    asked = [heading for heading in numeric if not _is_background(reading, heading)]
    two_valued = set(with_two_answers(reading, worded))
    graded = sum(h not in two_valued and not _is_background(reading, h) for h in worded)
    # Beside as many numbers, such as how sure each rater was, the words may still be the ratings.
    if len(worded) > len(asked) or not asked or graded >= max(3, len(asked) / 4):
        # One column may have a word to itself, if it is worded like the rest.
        worded += question_pairs(reading, textual) if worded else textual * (len(textual) > 1)
    else:
        worded = [h for h in textual if h in mixed or not scale.isdisjoint(reading.values(h).words)]
        few = [heading for heading in worded if len(reading.values(heading).words) <= SHORT_SCALE]
        worded = [heading for heading in few if _repeats(reading, heading, mixed)]
    chosen = {*numeric, *worded}
    return [heading for heading in free if heading in chosen]


def _is_beside_a_scale(reading: Reading, heading: str) -> bool:
    """Return whether a column is a box for remarks, or one to tick: its heading has its answer."""
    words, question = reading.values(heading).words, reading.table.question(heading)
    is_ticked = len(words) == 1 and question.endswith(f" - {words[0]}")
    is_rated = reading.values(heading).numeric and reading.values(heading).filled > 0.5
    return not is_rated and (is_ticked or bool(_A_REMARK.search(question[-60:])))


def _repeats(reading: Reading, heading: str, mixed: list[str]) -> bool:
    """Return whether a column's words are the scale's, and not a remark beside a stray number."""
    words = set(reading.values(heading).words)
    return any(words & set(reading.values(other).words) for other in mixed if other != heading)


def _off_the_scale(reading: Reading, answers: list[str]) -> dict[str, str]:
    columns = {h: reading.values(h) for h in answers if reading.values(h).given.size}
    # With few raters, an item may equal the sum of two others by chance.
    sentences = [h for h in columns if len(headers.words(reading.table.question(h))) > 4]
    summaries, block = find_summaries(columns, list(columns), sentences, kinds=("mean", "sum"))
    others = {
        heading: f"the {kind} of the items"
        for heading, kind in summaries.items()
        if 2 * len(block) > len(columns)
        or len(reading.table.numbers) >= 8
        or not columns[heading].whole
    }
    asked = [v for h, v in columns.items() if h not in others and not _is_background(reading, h)]
    if not asked:
        return others
    usual = float(np.quantile([values.top for values in asked], 0.5, method="lower"))
    # On a slider, an item may be rated far below the rest, but none far above.
    is_short = usual <= SHORT_SCALE or 2 * len(columns) < len(answers)  # Words are few points.
    highest = SHORT_SCALE if is_short else max(LONG_SCALE, 5 * usual)
    coarse = 4 * sum(values.coarse for values in asked) >= 3 * len(asked)
    for heading, values in columns.items():
        sentence = reading.table.question(heading).endswith(".")
        if reading.table.choice_codes and sentence and could_be_codes(values):
            continue  # `check_codes` asks about it.
        if np.median(np.abs(values.given)) > highest or (
            coarse and not values.coarse and values.decimals > 1
        ):
            others.setdefault(heading, "on another scale")
    return others


def _by_form(reading: Reading, columns: list[str], pairs: dict[str, Sides]) -> dict[str, list[str]]:
    """Return the columns as pairs, grids, series of codes such as "Pair 7", and other text."""
    asked = {heading: reading.table.question(heading) for heading in columns}
    # The first of a series of repeats has no number.
    numbered = {first for h, text in asked.items() if (first := reading.table.wording(h)) != text}
    asked |= {heading: f"{text}1" for heading, text in asked.items() if text in numbered}
    forms = {h: _PAIR if h in pairs else _form(asked[h]) for h in columns}
    sizes = Counter(forms.values())
    groups = defaultdict(list)
    for heading, form in forms.items():
        groups[form if sizes[form] > 1 or form == _PAIR else _TEXT].append(heading)
    return _with_versions_joined(reading, groups)


def _with_versions_joined(reading: Reading, forms: dict[str, list[str]]) -> dict[str, list[str]]:
    """Codes such as "active_3" and "passive_3" are of one form if nobody answered both."""
    numbers = {
        h: tuple(re.findall(r"\d+", reading.table.question(h))) for h in chain(*forms.values())
    }
    alike = defaultdict(list)
    for form in (form for form in forms if form.startswith(_CODE)):
        alike[frozenset(map(numbers.__getitem__, forms[form]))].append(form)
    for first, *others in alike.values():
        columns = sorted(chain(*(forms[f] for f in (first, *others))), key=reading.table.position)
        answered = [
            (numbers[heading], row)
            for heading in (columns if others else ())
            for row in np.flatnonzero(~np.isnan(reading.values(heading).clean))
        ]
        if answered and len(set(answered)) == len(answered):
            forms = {form: forms[form] for form in forms if form not in others} | {first: columns}
    return forms


def _form(question: str) -> str:
    if grid := GRID.fullmatch(question[:1000]):
        return f"{_GRID} " + re.sub(r"\d+", "", headers.key(grid["stem"]))
    code = re.sub(r"\d+", "#", " ".join(headers.parts(question)))
    return f"{_CODE} {code}" if "#" in code and len(headers.words(question)) <= 3 else _TEXT


def _is_background(reading: Reading, heading: str) -> bool:
    question = reading.table.question(heading)
    # Qualtrics' code for a question may say what its wording does not.
    wordings = {question, reading.table.as_written(heading)}
    return headers.is_design(heading) or any(map(vocabulary.is_background, wordings))


def _words_among_the_items(reading: Reading, columns: list[str], background: set[str]) -> set[str]:
    """Return words such as "year" that stand between other single words, and so are rated."""
    asked = {heading: reading.table.question(heading) for heading in columns}
    words = [h for h in columns if asked[h].isalpha() and not reading.values(h).yes_or_no]
    shapes = Counter(shape(asked[heading]) for heading in words if heading not in background)
    if not shapes or 2 * (usual := shapes.most_common(1)[0])[1] <= len(columns):
        return set()
    alike = [heading for heading in words if shape(asked[heading]) == usual[0]]
    rated = [n for n, heading in enumerate(alike) if heading not in background]
    return set(alike[rated[0] + 2 : rated[-1] - 1])


def _statements_among_the_items(
    reading: Reading, columns: list[str], background: set[str]
) -> set[str]:
    """Return those such as "The native speaker left.", which are about nobody who answers."""
    asked = {heading: reading.table.question(heading) for heading in columns}
    items = [n for n, h in enumerate(columns) if h not in background and asked[h].endswith(".")]
    inner = background.intersection(columns[items[0] : items[-1]] if items else ())
    stated = (h for h in inner if asked[h].endswith(".") and "?" not in asked[h])
    return {h for h in stated if not phrases.has_a_person(asked[h])}


def _in_the_midst(reading: Reading, items: list[str], background: set[str], form: str) -> list[str]:
    """Return those between the items that are worded like background, which is asked at an end."""
    places = list(map(reading.table.position, items if form == _TEXT else ()))
    between = reading.table.header[min(places, default=0) : max(places, default=0)]
    return [h for h in between if h in background and reading.values(h).numeric]


def _odd_ones(reading: Reading, items: list[str], background: list[str], form: str) -> list[str]:
    """Return those of one form that could be either items or questions about the respondent."""
    asked = {heading: reading.table.wording(heading) for heading in (*items, *background)}
    shapes = Counter(shape(asked[heading]) for heading in items)
    odd = [
        heading
        for heading in background
        if 5 * shapes[shape(asked[heading])] > len(items) > 2
        and not reading.values(heading).yes_or_no
    ]
    odd += background * form.startswith(_GRID)  # A grid's rows have one scale.
    if form == f"{_CODE} q #" and len(items) > 3 and len(reading.table.numbers) >= 6:
        # With no wording to go by, answers at either end that never vary may be consent.
        for run in (items, items[::-1]):
            if set(reading.values(run[0]).given) == {1}:
                odd += takewhile(lambda heading: reading.values(heading).yes_or_no, run[:3])
    return list(dict.fromkeys(odd))


def _may_be_an_item(reading: Reading, heading: str, form: str) -> bool:
    """A pair may lack its separator, and a code may be spelt another way."""
    question = reading.table.question(heading)
    if "?" in question or reading.values(heading).textual:
        return False
    if form == _PAIR:
        return len(headers.words(question)) > 3 and not GRID.fullmatch(question[:1000])
    return form != _TEXT and any(map(str.isdecimal, headers.parts(question)))
