"""Which columns hold an item's sentences."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise

from ...display.phrasing import listed, shortened
from ..evidence import vocabulary
from ..evidence.reading import SIDES, TEXTS, Reading
from ..evidence.values import determines, levels
from ..questions import Alternative
from ..tables import headers
from ..tables.options import ColumnRole
from ..tables.packed import split_pairs

_A, _B = ColumnRole.SENTENCE_A, ColumnRole.SENTENCE_B
_MARKS = (
    "0 1, 1 2, a b, left right, first second, source target, src tgt, izquierda derecha, "
    "esquerda dereita, esquerda direita, origen destino, orixe destino, origem destino"
)
_PARTNERS = (
    "original paraphrase, premise hypothesis, source target, reference candidate, prime target, "
    "cue target, reference hypothesis, sentence paraphrase, original modified, original rewritten, "
    "source output, input output, source translation, original simplification, "
    "source paraphrase, original simplified, premissa hipotese, premisa hipotese, premisa hipotesis"
)
_FEW_TASKS = 6
_CODE = re.compile(r"[^\s\d]{0,10}\d\S*")
_NO_SENTENCES = {"pos", "tag", "cat", "class", "type", "lang", "language", "source", "option", "q"}


def find_sentences(reading: Reading) -> None:
    """Give the roles of sentences, lemmas and patterns, by heading or else by the cells."""
    _by_heading(reading)
    if not reading.all(*TEXTS):
        _by_cells(reading)
    for pair in (SIDES[:2], SIDES[2:]):
        if len(lacking := [role for role in pair if not reading.one(role)]) == 1:
            _ask_for_the_other(reading, lacking[0])


def _by_heading(reading: Reading) -> None:
    why, keys = "its heading", {headers.key(heading): heading for heading in reading.free()}
    for second in () if reading.all(*TEXTS) else headers.certain(reading.free(), _A)[:1]:
        stem = headers.key(second).removesuffix("1")
        if f"{stem}0" in keys and f"{stem}2" not in keys and reading.values(second).textual:
            reading.give(_A, [keys[f"{stem}0"]], why)
            reading.give(_B, [second], why)
    for role in () if reading.one(ColumnRole.SENTENCE) else (_A, _B):
        named = headers.certain(reading.free(), role)
        plain = [heading for heading in named if headers.key(heading) == headers.key(role)]
        # Raters may be lettered A and B, and a survey's items headed "Sentence 1".
        named += headers.possible(reading.free(), role)
        reading.give_first(role, plain + [h for h in named if not reading.values(h).numeric], why)
    for role in SIDES[2:]:
        reading.give_first(role, headers.certain(reading.free(), role), why)
    if reading.all(*SIDES[2:]):
        for role in (ColumnRole.PATTERN, ColumnRole.PATTERN_B):
            reading.give_first(role, headers.certain(reading.free(), role), why)


def _by_cells(reading: Reading) -> None:
    texts = [h for h in reading.free() if reading.values(h).textual and not _is_person(h)]
    parts = reading.parts_of_a_clause()
    texts = [h for h in texts if h not in parts and not _is_a_raters_own(reading, h)]
    prose = [heading for heading in texts if reading.values(heading).prose]
    headed = headers.possible(texts, ColumnRole.SENTENCE)
    if not any(reading.table.written):
        # Beside two words, a tag or a rater's name takes few different values.
        texts = [h for h in texts if not all(map(_CODE.fullmatch, reading.values(h).counts))]
        ranked = sorted(texts, key=lambda heading: -len(reading.values(heading).counts))
        sizes = [len(reading.values(heading).counts) for heading in ranked] + [0]
        words = [h for h in texts if h in ranked[:2]]
        varied = len(words) == 2 and sizes[1] >= max(2 * sizes[2], sizes[0] / 8 * bool(prose))
        pair = prose if len(prose) > 1 else words * varied
        if len(pair) == 2:
            return _give_pair(reading, pair, "there is no header, and it holds text")
        prose = prose or words
    elif twins := _twins(reading, texts):
        if len(rivals := [pair for pair in twins if _is_rival(reading, pair, twins[0])]) > 1:
            return _ask_which_twins(reading, rivals)
        if set(twins[0]) <= set(prose) or not (prose or headed):
            return _give_pair(reading, twins[0], "it is one of two matching columns of text")
    prose = [h for h in prose if h in headed or not _is_beside(reading, h)]
    for heading in dict.fromkeys(headed + prose):
        if _split(reading, heading):
            return None
    # Two words, such as "high attachment", more often name a condition than a sentence.
    prose = [h for h in prose if h in headed or not _is_label(reading, h)]
    prose = [] if len(prose) == 1 and _goes_with_many_ids(reading, prose[0]) else prose
    if len(prose) > 1 and not (reading.options.layout or _is_logged_alone(reading, prose, headed)):
        _ask_which_pair(reading, sorted(prose, key=reading.table.position), headed)
    else:
        whole = [h for h in headed + prose if reading.values(h).filled >= 0.5]
        best = sorted(whole, key=lambda heading: heading not in prose)
        reading.give_first(ColumnRole.SENTENCE, best, "it is the item's only text")
    return None


def _is_logged_alone(reading: Reading, prose: list[str], headed: list[str]) -> bool:
    """Return whether a tool's log has one column headed as the sentence, and no partner to it."""
    if not (reading.table.layout and headed):
        return False
    own = reading.values(headed[0])
    others = (reading.values(heading) for heading in prose if heading not in headed)
    partners = (each for each in others if 2 * len(each.counts) > len(own.counts))
    return not any(all(map(_is_a_sentence, each.words)) for each in partners)


def _is_beside(reading: Reading, heading: str) -> bool:
    """A "source" or a "title" may be a citation, or the sentence that was paraphrased."""
    cells = reading.values(heading).words
    is_title = headers.key(heading).rstrip("12") == "title"
    is_open = headers.key(heading) == "source" or (
        is_title and not headers.possible(reading.free(), ColumnRole.SENTENCE)
    )
    if is_open and 2 * sum(map(_is_a_sentence, cells)) > len(cells):
        return False
    return vocabulary.is_beside_a_sentence(heading)


def _is_a_sentence(cell: str) -> bool:
    return cell.endswith((".", "?", "!")) and cell.count(" ") > 2 and not cell[-2:-1].isdigit()


def _is_person(heading: str) -> bool:
    return bool(headers.find([heading], ColumnRole.RATER)) or headers.names_one_rater(heading)


def _is_a_raters_own(reading: Reading, heading: str) -> bool:
    """Return whether a text is the same in all of a rater's many rows, as a remark is."""
    rater = reading.one(ColumnRole.RATER) or next(
        iter(headers.certain(reading.free(), ColumnRole.RATER)), None
    )
    raters = reading.values(rater).codes if rater else None
    if raters is None or 4 * levels(raters) > len(raters):
        return False
    return determines(raters, reading.values(heading).codes)


def _is_label(reading: Reading, heading: str) -> bool:
    values = reading.values(heading)
    short = sum(cell.count(" ") for cell in values.counts) < 2 * len(values.counts)
    return vocabulary.is_condition(heading) or (
        short and 4 * len(values.counts) <= len(values.cells)
    )


def _goes_with_many_ids(reading: Reading, heading: str) -> bool:
    """Return whether a text has a few wordings, which each of many items has, as a task has."""
    texts = reading.values(heading).codes
    ids = (reading.values(each).codes for each in headers.item_ids(reading.free())[:1])
    few = (own for own in ids if levels(texts) <= min(_FEW_TASKS, levels(own) / 3))
    return any(not determines(own, texts) for own in few)


def _give_pair(reading: Reading, pair: list[str], why: str) -> None:
    reading.give(_A, pair[:1], why)
    reading.give(_B, pair[1:], why)
    if any(reading.table.written):
        reading.notices.append(f"Took {listed(pair)} as the two sentences.")
    else:
        first = reading.table.column(pair[0])[0]
        reading.notices.append(
            f"There is no header: {listed(pair)} are taken as the two sentences. If "
            f"“{shortened(first)}” is a heading, say so (--header-row {reading.table.numbers[0]})."
        )


def _twins(reading: Reading, texts: list[str]) -> list[list[str]]:
    """Return the columns headed as pairs, such as "verb0" and "verb1", the longest texts first."""
    by_key = {headers.key(heading): heading for heading in texts}
    partners = (pair.split() for pair in _PARTNERS.split(","))
    pairs = [[by_key[a], by_key[b]] for a, b in partners if a in by_key and b in by_key]
    stems: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for heading in texts:
        words = headers.parts(heading)
        if _NO_SENTENCES.isdisjoint(words) and not (
            headers.is_id(heading)
            or vocabulary.is_condition(heading)
            or vocabulary.is_score(heading)
        ):
            for place, mark in enumerate(words):
                stems[*words[:place], "", *words[place + 1 :]][mark] = heading
    for two in map(str.split, _MARKS.split(",")):
        pairs += [[own[mark] for mark in two] for own in stems.values() if set(own) == set(two)]
    pairs = [pair for pair in pairs if all(reading.values(h).filled >= 0.5 for h in pair)]
    return sorted(pairs, key=lambda pair: -_length(reading, pair))


def _length(reading: Reading, pair: list[str]) -> int:
    return min(sum(map(len, reading.values(heading).counts)) for heading in pair)


def _is_rival(reading: Reading, pair: list[str], best: list[str]) -> bool:
    """Return whether a pair may as well be what was rated, as its translation may."""
    whole = all(reading.values(heading).prose for heading in pair)
    apart = pair == best or set(pair).isdisjoint(best)
    return whole and apart and 2 * _length(reading, pair) > _length(reading, best)


def _ask_which_twins(reading: Reading, pairs: list[list[str]]) -> None:
    pairs = sorted(pairs, key=lambda pair: reading.table.position(pair[0]))
    cause = f"several pairs of columns hold sentences: {listed(chain(*pairs))}."
    reading.ask(cause, (_as_the_sentences(reading, pair) for pair in pairs[:4]))


def _as_the_sentences(reading: Reading, pair: Sequence[str]) -> Alternative:
    label = f"The sentences are {listed(pair)}"
    return reading.naming(label, sentence_a=pair[:1], sentence_b=pair[1:])


def _split(reading: Reading, heading: str) -> bool:
    """Make two columns of one that has both sentences in each cell."""
    cells = reading.values(heading).counts
    texts = {cell: cell for cell in cells if cell}
    if not split_pairs(dict(list(texts.items())[:20])) or len(pairs := split_pairs(texts)) < len(
        texts
    ):
        return False
    names = [f"{heading} ({side})" for side in ("first", "second")]
    columns = {
        name: [pairs[cell][side] if cell else "" for cell in reading.table.column(heading)]
        for side, name in enumerate(names)
    }
    reading.table = reading.table.with_columns(columns)
    reading.derived.update(columns)
    reading.give(ColumnRole.IGNORE, [heading], "its two sentences are used, taken apart")
    reading.give(_A, names[:1], f"the first part of “{shortened(heading)}”")
    reading.give(_B, names[1:], f"the second part of “{shortened(heading)}”")
    example = listed(next(iter(pairs.values())))
    reading.notices.append(f"“{shortened(heading)}” holds both sentences, starting with {example}.")
    return True


def _ask_which_pair(reading: Reading, prose: list[str], headed: list[str]) -> None:
    pairs = [_as_the_sentences(reading, pair) for pair in list(pairwise(prose))[:4]]
    whole = [h for h in prose if all(map(_is_a_sentence, reading.values(h).words[:20]))]
    singles = [
        reading.naming(f"An item is one sentence, {listed([h])}", sentence=[h])
        for h in headed or list(dict.fromkeys(whole[:2] + prose[-2:]))
    ]
    reading.ask(
        f"no column is headed sentence_a or sentence_b, but {listed(prose)} hold text.",
        singles + pairs if "sentence" in map(headers.key, headed) else pairs + singles,
        "Head them sentence_a and sentence_b, or say which they are (--column HEADING=sentence_a).",
    )
    reading.give(ColumnRole.CONDITION, prose, "it holds text")


def _ask_for_the_other(reading: Reading, role: ColumnRole) -> None:
    table = reading.table
    texts = [h for h in reading.free() if reading.values(h).textual and not _is_person(h)]
    texts = [heading for heading in texts if reading.values(heading).prose] or texts
    reading.ask(
        f"it needs a column for {role}; read as {table.form}, it has {listed(table.header)}.",
        [reading.naming(f"It is {listed([h])}", **{role.value: [h]}) for h in texts[:4]],
        f"Head it {role}, or say which it is (--column HEADING={role}).",
    )
