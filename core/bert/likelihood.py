"""Pseudo-log-likelihood: how well a masked language model predicts each word from the rest.

The score is that of Salazar et al. (2020). A word's later subwords are masked along with the one
being predicted (Kauf and Ivanova 2023), or a rare word would predict itself.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from ..runtime.progress import Progress, silent, stage
from .alignment import Span
from .encoder import Encoder, Tokens

CHUNK_TOKENS = 2_000_000
"""Masked copies grow with the square of a sentence's length, so they are made in chunks."""


@dataclass(frozen=True, eq=False)
class Likelihood:
    tokens: Tokens
    log_probabilities: npt.NDArray[np.float64]
    """For each token; 0 for a special one."""

    def per_word(self) -> float:
        """The sentence's pseudo-log-likelihood, divided by its number of words."""
        words = len(set(self.tokens.words) - {None})
        return float(self.log_probabilities.sum()) / words if words else np.nan

    def of(self, span: Span | None) -> float:
        positions = self.tokens.within(span)
        return float(self.log_probabilities[positions].sum()) if positions else np.nan


def likelihoods(
    encoder: Encoder, texts: Sequence[str], progress: Progress = silent
) -> dict[str, Likelihood]:
    """The encoder must have its head."""
    found = {}
    for text in sorted(set(texts)):
        tokens = encoder.tokenize(text)
        found[text] = Likelihood(tokens, np.zeros(len(tokens.ids)))
    sentences = list(found.values())
    cost = np.cumsum([len(sentence.tokens.ids) ** 2 for sentence in sentences])
    chunk_of = cost // CHUNK_TOKENS
    chunks = np.unique(chunk_of)
    for done, chunk in enumerate(chunks):
        members = [sentences[index] for index in np.flatnonzero(chunk_of == chunk)]
        _fill(encoder, members, stage(progress, done / len(chunks), (done + 1) / len(chunks)))
    return found


def _fill(encoder: Encoder, sentences: Sequence[Likelihood], progress: Progress) -> None:
    # Sentences that differ in the masked word alone share one forward pass.
    askers = defaultdict(list)
    for sentence in sentences:
        for position, word in enumerate(sentence.tokens.words):
            if word is not None:
                askers[_masked(sentence.tokens, position, encoder.mask_id), position].append(
                    sentence
                )
    questions = list(askers)
    done = 0
    for batch in encoder.batches([len(ids) for ids, _ in questions]):
        asked = [questions[index] for index in batch]
        answers = encoder.predict([ids for ids, _ in asked], [at for _, at in asked]).cpu().numpy()
        for (ids, position), answer in zip(asked, answers, strict=True):
            for sentence in askers[ids, position]:
                sentence.log_probabilities[position] = answer[sentence.tokens.ids[position]]
        done += len(batch)
        progress(done / len(questions), "Predicting each word from the rest of its sentence")


def _masked(tokens: Tokens, position: int, mask_id: int | None) -> tuple[int, ...]:
    return tuple(
        (mask_id or 0) if at >= position and word == tokens.words[position] else token
        for at, (token, word) in enumerate(zip(tokens.ids, tokens.words, strict=True))
    )
