"""Cells that hold more than one thing: a list of ratings, or both sentences of a pair."""

import html
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from os.path import commonprefix

_SEPARATORS = (
    r"\s*(?:\|+|↔|<->|\t)\s*",
    r"\s+(?:vs\.?|versus|/+)\s+",
    r"\s*(?:\n|\\n|<br ?/?>)\s*",
    r"\s+[—–-]\s+",
    r"(?<=[.!?])(?<![.!?] 2\.)(?<!^1\.)\s+(?=[A-ZÁÉÍÓÚÑ¿¡]|2[.)]\s)",
)
_MARKED = 3
"""The first separators can mean nothing else. The rest count only in a survey's questions."""
_NAME = r"(?:sentence|text|phrase|word|frase|oraci[oó]n|senten[zcç]a|texto|satz)"
_LABELLED = re.compile(
    rf"(?:{_NAME}\s*[1A]|(?<!\S)\(?A)\s*[:)]\s*(.+?)\s*(?:{_NAME}\s*[2B]|(?<!\S)\(?B)\s*[:)]\s*(.+)",
    re.IGNORECASE | re.DOTALL,
)
_NUMBERED_NAME = re.compile(rf"^(?:{_NAME}|item)\s\d+[.):]\s+", re.IGNORECASE)
_LABEL = re.compile(r"\w+(?: \w+)?: ")
QUOTED = re.compile(r"[\"“«]([^\"“”«»]+)[\"”»]")
_IN_BRACKETS = re.compile(r"\[([^\[\]]+)\]$")
_OPENING = re.compile(r".*(?:\s-\s|\n|[?:]\s(?!-\s))", re.DOTALL)
_SENTENCES = re.compile(r".*(?:\.\s|[^\W\d]{3}[?:.]?\.(?=[A-ZÁÉÍÓÚ¿¡]|$))", re.DOTALL)
"""Microsoft Forms puts a stop and no space between a grid's question and its row."""
_CLOSING = re.compile(r"(?:\s[-–]\s|\n|\s[\[(]).*\w.*|(?:\s/|(?<=[.!?]))\s.*\w\?$", re.DOTALL)
_NUMBERING = re.compile(r"^(?:\w{0,8}\d+[a-z]?[.):]|\(?[ABab][):.])\s+")
_BREAK = re.compile(r"<(?:br|/p|/div|/li|/h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_LONGEST = 12_000

Sides = tuple[str, str]


def split_pairs(texts: Mapping[str, str], *, questions: bool = False) -> dict[str, Sides]:
    """Return the two sentences in each text, by the way of joining them that fits the most."""
    texts = {key: _NUMBERING.sub("", text[:_LONGEST].strip()) for key, text in texts.items()}
    bare = _without_label(texts) if questions else texts
    marked = {key: sides for key, text in bare.items() if (sides := _marked(text, questions))}
    results = [marked]
    for separator in _SEPARATORS if questions else _SEPARATORS[:_MARKED]:
        if 2 * len(results[-1]) > len(texts):
            break
        joined = {key: text for key, text in texts.items() if re.search(separator, text)}
        results.append(_split_all(joined, separator, questions))
    return max(results, key=len)


def only_sentences(questions: Mapping[str, str]) -> dict[str, str]:
    """Return the sentence in each question, without the instruction that all of them share."""
    texts = {key: _NUMBERING.sub("", text[:_LONGEST].strip()) for key, text in questions.items()}
    start, end = _instruction(texts, questions=True)
    sentences = {}
    for key, text in texts.items():
        row, quoted = _IN_BRACKETS.search(text), QUOTED.findall(text)
        own = (row[1] if row and not end else text[start : len(text) - end]).strip()
        if len(quoted) == 1:
            frame = text.replace(quoted[0], "")[:12]
            if QUOTED.fullmatch(own) or all(frame in other for other in texts.values()):
                own = quoted[0].strip()
        words = len(re.findall(r"(?<!\w)[^\W\d_]+(?!\w)", own))
        is_a_rated_word = row and own.isalpha() and own.islower() and len(own) > 2
        if is_a_rated_word or words > 1 + own[-1:].isdigit() * 9:
            sentences[key] = _NUMBERING.sub("", _NUMBERED_NAME.sub("", own))
    return sentences


def shared_ends(texts: Iterable[str]) -> tuple[str, str]:
    """Return what all the texts begin with and what they end with, if they differ at all."""
    if len(different := list(set(texts))) < 2:
        return "", ""
    backwards = [text[::-1] for text in different]
    return commonprefix(different), commonprefix(backwards)[::-1]  # noqa: RUF071


def from_json(cell: str) -> object:
    """Return the list or the object that a cell holds as JSON, or else the cell."""
    if cell[:1] in ("[", "{"):
        with suppress(ValueError, RecursionError):
            return json.loads(cell, parse_int=str, parse_float=str, parse_constant=str)
    return cell


def as_cell(value: object) -> str:
    """Return a value from `from_json` as a cell's text."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    text = "" if value is None else value if isinstance(value, str) else json.dumps(value)
    return text.encode(errors="replace").decode().strip()


def spread(objects: Sequence[object]) -> dict[str, list[str]]:
    """Return a column for each key of the rows' JSON objects. A row may have none."""
    columns: dict[str, list[str]] = defaultdict(lambda: [""] * len(objects))
    for row, each in enumerate(objects):
        for name, value in each.items() if isinstance(each, dict) else ():
            columns[name][row] = as_cell(value)
    return columns


def without_markup(text: str) -> str:
    """Return the text that a browser would show, with a line for each paragraph."""
    if not _TAG.search(text):
        return text
    lines = html.unescape(_TAG.sub("", _BREAK.sub("\n", text))).split("\n")
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())


def _without_label(texts: dict[str, str]) -> dict[str, str]:
    """Return questions without the label of a slider, which most of them end with after a dash."""
    ends = Counter(text[text.rfind(" - ") :] for text in texts.values() if " - " in text)
    label = next((end for end, count in ends.items() if count > max(2, len(texts) / 2)), "")
    return {key: text.removesuffix(label) for key, text in texts.items()}


def _marked(text: str, question: bool) -> Sides | None:
    """Return a pair that is labelled, quoted, or in the brackets of a row of a grid."""
    inside = _IN_BRACKETS.search(text) if question else None
    if labelled := _LABELLED.search((inside[1] if inside else text)[:2000]):
        second = (inside[1] if inside else text)[labelled.start(2) :]
        return labelled[1].rstrip("|/ "), second.partition("\n")[0].strip()
    if question and len(quoted := QUOTED.findall(text)) == 2:
        return quoted[0].strip(), quoted[1].strip()
    if inside:
        return next(filter(None, (_split(inside[1], separator) for separator in _SEPARATORS)), None)
    return None


def _instruction(texts: dict[str, str], questions: bool) -> tuple[int, int]:
    """Return the lengths of what every text begins and ends with, in whole phrases."""
    first, last = shared_ends(texts.values())
    opening = _OPENING.match(first) or (questions and _SENTENCES.match(first))
    closing = _CLOSING.search(last)
    return opening.end() if opening else 0, len(closing[0]) if closing else 0


def _split_all(texts: dict[str, str], separator: str, questions: bool) -> dict[str, Sides]:
    start, end = _instruction(texts, questions)
    asks = end and all(text.endswith("?") for text in texts.values())
    for cut, cut_end in ((start, end), (start, 0), (0, 0)):
        split = {k: _split(text[cut : len(text) - cut_end], separator) for k, text in texts.items()}
        # Failing that, all the pairs share a sentence; but an instruction is no sentence.
        if any(split.values()) or separator in _SEPARATORS[2:] or asks:
            break
    pairs = {key: sides for key, sides in split.items() if sides}
    named = _LABEL.match(commonprefix([b for _, b in pairs.values()]))  # noqa: RUF071
    skipped = named.end() if named and len(pairs) > 2 else 0
    return {key: (a, b[skipped:]) for key, (a, b) in pairs.items()}


def _split(text: str, separator: str) -> Sides | None:
    sides = [_NUMBERING.sub("", side.strip()) for side in re.split(separator, text.strip())]
    # A dash or a full stop also follows a number or a title, so it counts only between phrases.
    two_words = all(side.isalpha() and side.islower() for side in sides)
    least = 2 if separator in _SEPARATORS[_MARKED:] and not two_words else 1
    if len(sides) != 2 or any(len(re.findall(r"[^\W\d_]+", side)) < least for side in sides):
        return None
    return sides[0], sides[1]
