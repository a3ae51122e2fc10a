"""From paragraphs to tokens with lemmas, tags and dependencies."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, takewhile

import numpy as np

from ..relations import Token
from . import features, network
from .clauses import Annotation
from .features import ROOT, TAGS, Floats32
from .repairs import missed_verb, repair
from .storage import TrainedParser
from .tokens import WrittenToken, tokenise

_BATCH_WORDS = 1_500
_SEEING_OR_COMING = ("vin", "ven", "vimos")
"""Forms of both *ver* and *vir*, of which only *ver* takes an object."""


class Pipeline:
    def __init__(self, trained: TrainedParser) -> None:
        self._trained = trained
        self._rows = {key: row for row, key in enumerate(trained.keys)}
        self._input = lru_cache(maxsize=20_000)(self._embedded)

    def parse(self, paragraphs: Sequence[str]) -> list[list[tuple[Token, ...]]]:
        """Return the sentences of each paragraph."""
        texts = [unicodedata.normalize("NFC", paragraph) for paragraph in paragraphs]
        cut = [list(tokenise(text, self._trained.morphology)) for text in texts]
        words = [[w for token in tokens for w in token.words] for each in cut for tokens in each]
        parsed = iter(self.annotate(words))
        return [
            [tuple(_tokens(text, tokens, next(parsed))) for tokens in sentences]
            for text, sentences in zip(texts, cut, strict=True)
        ]

    def conllu(self, paragraphs: Sequence[str]) -> list[str]:
        """Return each paragraph as CoNLL-U, with a `# text` line for each sentence."""
        return [
            "\n".join("".join(_lines(tokens)) for tokens in sentences)
            for sentences in self.parse(paragraphs)
        ]

    def annotate(self, sentences: Sequence[Sequence[str]]) -> list[list[Annotation]]:
        """Return the annotation of sentences that are cut into words already."""
        by_length = defaultdict(list)
        for number, words in enumerate(sentences):
            by_length[len(words)].append(number)
        result: dict[int, list[Annotation]] = {}
        for length, numbers in by_length.items():
            size = max(_BATCH_WORDS // length, 1)
            for start in range(0, len(numbers), size):
                batch = numbers[start : start + size]
                parsed = self._predicted([sentences[number] for number in batch])
                result.update(zip(batch, parsed, strict=True))
        return [self._checked(result[n], words) for n, words in enumerate(sentences)]

    def _checked(self, parsed: list[Annotation], words: Sequence[str]) -> list[Annotation]:
        morphology = self._trained.morphology
        if (verb := missed_verb(parsed, morphology)) is not None:
            (again,) = self._predicted([words], verb)
            parsed = again if again[verb].tag == "VERB" else parsed
        repair(parsed, morphology)
        return parsed

    def _predicted(
        self, sentences: Sequence[Sequence[str]], verb: int | None = None
    ) -> Iterator[list[Annotation]]:
        """Yield the parses of sentences of one length. The word at `verb` is shown as a verb."""
        inputs = [
            [self._input(word, place == verb) for place, word in enumerate((ROOT, *words), -1)]
            for words in sentences
        ]
        predicted = network.predict(self._trained.weights, np.array(inputs))
        columns = (column[:, 1:].tolist() for column in predicted)
        for sentence in zip(sentences, *columns, strict=True):
            yield list(self._annotations(*sentence))

    def _embedded(self, word: str, as_verb: bool) -> Floats32:
        trained = self._trained
        rows = [self._rows.get(key, 0) for key in features.keys(word, trained.morphology)]
        if as_verb:
            rows[0] = rows[-2] = rows[-1] = 0
        measures = features.measures(word, trained.morphology, trained.vectors, as_verb)
        return network.embed(trained.weights, np.array(rows), measures)

    def _annotations(
        self, words: Sequence[str], tags: list[int], heads: list[int], labels: list[int]
    ) -> Iterator[Annotation]:
        morphology = self._trained.morphology
        names = [self._trained.labels[label] for label in labels]
        for place, word in enumerate(words):
            form, tag = features.plain(word), TAGS[tags[place]]
            if tag == "PROPN":
                lemma = word
            elif tag == "VERB" and morphology.language == "gl" and form in _SEEING_OR_COMING:
                has_object = (place + 1, "obj") in zip(heads, names, strict=True)
                lemma = "ver" if has_object else "vir"
            else:
                lemma = morphology.lemma(form, tag)
            if (lemma, tag) == ("ser", "VERB") and form.startswith("f"):
                # *Ser* and *ir* share their past, and *ser* is an auxiliary.
                lemma = "ir"
            written = form if word[0] == "-" else word
            yield Annotation(place + 1, written, lemma, tag, heads[place], names[place])


def _tokens(
    text: str, tokens: Sequence[WrittenToken], words: Sequence[Annotation]
) -> Iterator[Token]:
    remaining = iter(words)
    for start, end, parts in tokens:
        written, is_spaced = text[start:end], not text[end : end + 1].strip()
        for number, word in enumerate(islice(remaining, len(parts)), 1):
            parsed = word.lemma, word.tag, word.head, word.label
            if len(parts) == 1:
                yield Token(written, *parsed, None, is_spaced)
            else:
                spelling = written if number == 1 else ""
                yield Token(word.form, *parsed, spelling, is_spaced and number == len(parts))


def _lines(tokens: Sequence[Token]) -> Iterator[str]:
    spelt = (
        (token.form if token.multiword is None else token.multiword) + " " * token.space_after
        for token in tokens
    )
    yield f"# text = {''.join(spelt).rstrip()}\n"
    for number, token in enumerate(tokens, 1):
        if token.multiword:
            last = number + sum(takewhile(bool, (each.multiword == "" for each in tokens[number:])))
            misc = "_" if tokens[last - 1].space_after else "SpaceAfter=No"
            yield f"{number}-{last}\t{token.multiword}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n"
        misc = "_" if token.space_after or token.multiword is not None else "SpaceAfter=No"
        word = f"{number}\t{token.form}\t{token.lemma}\t{token.upos}"
        yield f"{word}\t_\t_\t{token.head}\t{token.deprel}\t_\t{misc}\n"
