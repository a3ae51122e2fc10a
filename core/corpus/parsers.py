"""The bundled parsers, spaCy, Stanza and UDPipe behind one interface: text in, CoNLL-U out."""

import importlib
import os
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from ..display.phrasing import listed
from ..runtime import settings
from ..runtime.errors import InputError, UnavailableError
from ..runtime.files import content_digest, digest
from .language import LANGUAGES, base_code
from .relations import Token

Annotate = Callable[[Sequence[str]], list[str]]
"""From paragraphs to the CoNLL-U of each."""

BUNDLED_PARSERS = {language: f"builtin:{language}" for language in LANGUAGES}

_BUNDLED_VERSION = "2"
"""Raise it when a change to the code of `builtin` changes a parse."""
_MODULES = {"spacy": "spacy", "stanza": "stanza", "udpipe": "ufal.udpipe"}
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ud800-\udfff]")


@dataclass(frozen=True)
class Parser:
    _annotate: Annotate
    _parse: Callable[[Sequence[str]], list[list[tuple[Token, ...]]]] | None = None
    """Tokens with no CoNLL-U between, which for one sentence is slower to read than to make."""
    _turn: threading.Lock = field(default_factory=threading.Lock)

    def conllu(self, paragraphs: Sequence[str]) -> str:
        """Return the paragraphs as CoNLL-U. No sentence spans two, and each has a `# text` line."""
        return "".join(self._each(paragraphs))

    def parse_each(self, texts: Sequence[str]) -> list[list[tuple[Token, ...]]]:
        """Return the sentences of each text."""
        if self._parse:
            with self._turn:
                return self._parse(list(map(_tidy, texts)))
        from .blocks import Block
        from .conllu import read_tokens, sentences

        parsed = self._each(texts)
        every = iter(
            sentences(read_tokens(Block("The parser's output", 1, "".join(parsed).encode())))
        )
        return [list(islice(every, conllu.count("\n1\t"))) for conllu in parsed]

    def _each(self, paragraphs: Sequence[str]) -> list[str]:
        tidy = list(map(_tidy, paragraphs))
        with self._turn:
            parsed = iter(self._annotate(list(filter(None, tidy))) if any(tidy) else ())
        return [_without_comments(next(parsed)) if paragraph else "" for paragraph in tidy]


def _tidy(paragraph: str) -> str:
    return " ".join(_INVISIBLE.sub("", paragraph).split())


def _without_comments(conllu: str) -> str:
    lines = conllu.strip("\n").split("\n")
    kept = (line for line in lines if not line.startswith("#") or line.startswith("# text = "))
    return "\n".join(kept) + "\n\n"


def load_parser(spec: str) -> Parser:
    """Return the parser that a spec such as `builtin:en` names. Nothing is downloaded."""
    return _load(spec, parser_fingerprint(spec))


def bundled_parser(language: str) -> str:
    """Return the spec of the parser that ships for a language, or "" if none does."""
    return BUNDLED_PARSERS.get(base_code(language), "")


def bundled_file(language: str) -> Path:
    return settings.DATA / "parsers" / f"{language}.npz"


def parser_fingerprint(spec: str) -> str:
    """Return a digest of the parser's own files, wherever they lie."""
    kind, model = split_spec(spec)
    if kind == "builtin":
        return digest(_BUNDLED_VERSION, content_digest(bundled_file(model)))
    if kind == "spacy":
        files = _spacy_folder(model)
    elif kind == "stanza":
        files = _stanza_folder() / model
    else:
        files = Path(model).expanduser()
    return digest(kind, content_digest(files) if files.exists() else model)


def default_fingerprint(spec: str) -> str:
    """Return the fingerprint of the parser named, or else that of the bundled ones."""
    return digest(*map(parser_fingerprint, [spec] if spec else BUNDLED_PARSERS.values()))


@lru_cache(maxsize=4)
def _load(spec: str, fingerprint: str) -> Parser:
    kind, model = split_spec(spec)
    if kind == "builtin":
        from .builtin import pipeline, storage

        bundled = pipeline.Pipeline(storage.load(bundled_file(model)))
        return Parser(bundled.conllu, bundled.parse)
    try:
        library = importlib.import_module(_MODULES[kind])
    except ImportError as error:
        raise UnavailableError(
            f"The parser {spec} needs {_MODULES[kind]}, which is not installed.",
            f"Install it with: pip install {_MODULES[kind]}",
        ) from error
    return Parser({"spacy": _spacy, "stanza": _stanza, "udpipe": _udpipe}[kind](library, model))


def split_spec(spec: str) -> tuple[str, str]:
    """Return a parser's kind and its model. A spec that names no parser is refused."""
    kind, _, model = spec.partition(":")
    if spec not in BUNDLED_PARSERS.values() and (kind not in _MODULES or not model):
        raise InputError(
            f"“{spec}” does not name a parser.",
            "Write builtin:en, builtin:gl, spacy:NAME (spacy:en_core_web_sm), "
            "stanza:LANGUAGE (stanza:gl) or udpipe:FILE.",
        )
    return kind, model


def installed_parsers(language: str) -> list[str]:
    """Return the parsers that the user has installed for a language, without importing any."""
    if not language.isalpha():
        return []
    specs = []
    if find_spec("ufal") and (model := settings.home("parsers") / f"{language}.udpipe").is_file():
        specs.append(f"udpipe:{model}")
    if find_spec("spacy"):
        names = sorted(point.name for point in entry_points(group="spacy_models"))
        specs += [f"spacy:{name}" for name in names if name.startswith(f"{language}_")]
    # Stanza's default folder changes between versions, and only importing it would tell.
    folder = os.environ.get("STANZA_RESOURCES_DIR")
    if folder and find_spec("stanza") and Path(folder, language, "depparse").is_dir():
        specs.append(f"stanza:{language}")
    return specs


def _spacy(spacy: Any, model: str) -> Annotate:
    try:
        pipeline = spacy.load(_spacy_folder(model), exclude=["ner"])
    except (OSError, ValueError) as error:
        raise UnavailableError(
            f"spaCy cannot load {model}: {str(error).splitlines()[0]}",
            "Use a pipeline made for this version of spaCy, of built-in components only.",
        ) from error
    if "parser" not in pipeline.pipe_names:
        raise InputError(
            f"The spaCy pipeline {model} has no parser.", "Use one such as en_core_web_sm."
        )
    from .dependencies import is_known_label

    labels = pipeline.get_pipe("parser").labels
    unknown = [label for label in labels if not is_known_label(label)]
    if len(unknown) > len(labels) / 2:
        raise InputError(
            f"The spaCy pipeline {model} has labels that Parella does not know: {listed(unknown)}.",
            "Use a parser with the labels of Universal Dependencies, such as "
            f"stanza:{pipeline.lang} or a UDPipe model.",
        )

    def annotate(paragraphs: Sequence[str]) -> list[str]:
        documents = pipeline.pipe(paragraphs, batch_size=32)
        return ["\n".join(map(_spacy_sentence, document.sents)) for document in documents]

    return annotate


def _spacy_folder(model: str) -> Path:
    """Return the pipeline's folder. Loading by name would import its package, and run its code."""
    package = find_spec(model) if model.isidentifier() else None
    installed = package.submodule_search_locations if package else None
    for folder in (model, *(installed or ())):
        for pattern in ("config.cfg", "*/config.cfg"):
            if config := max(Path(folder).expanduser().glob(pattern), default=None):
                return config.parent
    raise UnavailableError(
        f"There is no spaCy pipeline called {model}, and no folder with one.",
        "Install it with `python -m spacy download NAME`, or give its folder.",
    )


def _spacy_sentence(span: Any) -> str:
    lines = [f"# text = {span.text}"]
    for token in span:
        is_root = token.head.i == token.i
        fields = (
            token.i - span.start + 1,
            token.text,
            token.lemma_,
            token.pos_,
            token.tag_,
            token.morph,
            0 if is_root else token.head.i - span.start + 1,
            "root" if is_root else token.dep_,
            "",
            "" if token.whitespace_ or token.i == len(token.doc) - 1 else "SpaceAfter=No",
        )
        lines.append("\t".join(str(value) or "_" for value in fields))
    return "\n".join(lines) + "\n"


def _stanza_folder() -> Path:
    try:
        return Path(importlib.import_module("stanza.resources.common").DEFAULT_MODEL_DIR)
    except ImportError:
        return settings.home("parsers")  # Loading it says what to install.


def _stanza(stanza: Any, language: str) -> Annotate:
    try:
        # Stanza adds its multiword expander for the languages that have one.
        pipeline = stanza.Pipeline(
            language, processors="tokenize,pos,lemma,depparse", download_method=None, verbose=False
        )
    except (OSError, ValueError) as error:
        raise UnavailableError(
            f"Stanza has no models for “{language}” on this machine.",
            "Get them once in Python, with stanza.download(LANGUAGE).",
        ) from error

    def annotate(paragraphs: Sequence[str]) -> list[str]:
        return [f"{document:C}" for document in pipeline.bulk_process(list(paragraphs))]

    return annotate


def _udpipe(udpipe: Any, file: str) -> Annotate:
    model = udpipe.Model.load(str(Path(file).expanduser()))
    if model is None:
        raise UnavailableError(
            f"Cannot load {file} as a UDPipe model.",
            "Give the path of a complete .udpipe file (UDPipe 1), as ÚFAL publishes them.",
        )

    def annotate(paragraph: str) -> str:
        default, error = udpipe.Pipeline.DEFAULT, udpipe.ProcessingError()
        pipeline = udpipe.Pipeline(model, "tokenizer=normalized_spaces", default, default, "conllu")
        parsed: str = pipeline.process(paragraph + "\n", error)
        if error.occurred():
            raise InputError(
                f"UDPipe failed with {file}: {error.message}",
                "Use a model with a tokeniser, a tagger and a parser.",
            )
        return parsed

    return lambda paragraphs: list(map(annotate, paragraphs))
