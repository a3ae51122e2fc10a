"""Parses of short texts, kept in memory. A server has them made by a process of their own.

That process stays warm, so a typed sentence is quick, and no parse holds up a rating.
"""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from ..runtime.progress import Progress, silent
from ..runtime.worker import Worker
from .parsers import load_parser, parser_fingerprint
from .relations import Dependency, Token

_TEXTS_AT_ONCE = 200
"""A typed sentence waits for no more than this many of another visitor's."""
_REMEMBERED = 12_000


class ParsedSentence(NamedTuple):
    tokens: tuple[Token, ...]
    dependencies: tuple[Dependency, ...]


Parse = tuple[ParsedSentence, ...]

_remembered: OrderedDict[tuple[str, str], Parse] = OrderedDict()
_remembering = threading.Lock()
_worker = Worker("The parser", idle_seconds=3_600, one_thread=True)


def parse_texts(spec: str, texts: Sequence[str], progress: Progress = silent) -> list[Parse]:
    """Return the sentences of each text, with the dependencies that a space counts."""
    fingerprint = parser_fingerprint(spec)
    with _remembering:
        parses = {text: _remembered.get((fingerprint, text)) for text in texts}
    result = {text: parse for text, parse in parses.items() if parse is not None}
    missing = [text for text in parses if text not in result]
    for start in range(0, len(missing), _TEXTS_AT_ONCE):
        progress(start / len(missing), "Parsing the sentences")
        batch = missing[start : start + _TEXTS_AT_ONCE]
        parsed = _worker.call(_parse, spec, batch)
        result.update(zip(batch, parsed, strict=True))
        with _remembering:
            _remembered.update(((fingerprint, text), result[text]) for text in batch)
            while len(_remembered) > _REMEMBERED:
                _remembered.popitem(last=False)
    return [result[text] for text in texts]


def _parse(spec: str, texts: Sequence[str]) -> list[Parse]:
    from .dependencies import dependencies_of

    parsed = load_parser(spec).parse_each(texts)
    links = iter(dependencies_of([tokens for sentences in parsed for tokens in sentences]))
    return [tuple(ParsedSentence(tokens, next(links)) for tokens in each) for each in parsed]
