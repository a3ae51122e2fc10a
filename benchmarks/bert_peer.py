"""Table 1's four variants with minicons. `benchmarks.bert` runs this in minicons's environment."""

import json
import sys
import time
from typing import Any

import torch
from minicons import cwe

BATCH = 64
LAST_FOUR = [9, 10, 11, 12]

Side = tuple[str, list[list[int]]]
"""A sentence, and the characters of its verb, subject and object."""


def by_its_methods(model: Any, sides: list[Side]) -> Any:
    """As its documentation has it: one call, and so one forward pass, for each variant."""
    vectors = [model.extract_sentence_representation([text for text, _ in sides], LAST_FOUR)]
    for word in range(3):
        asked = [(text, tuple(spans[word])) for text, spans in sides]
        vectors.append(sum(model.extract_representation(asked, LAST_FOUR)))
    return torch.stack(vectors, dim=1)


def by_hand(model: Any, sides: list[Side]) -> Any:
    """One pass through `encode_text`, with the words picked out by code of our own."""
    texts = [text for text, _ in sides]
    ids, layers = model.encode_text(texts, LAST_FOUR)
    summed, offsets = torch.stack(layers).sum(dim=0), model.tokenizer(texts)
    words = [
        summed[row, [offsets.char_to_token(row, start) for start, _ in spans]]
        for row, (_, spans) in enumerate(sides)
    ]
    sentences = summed.sum(dim=1) / (ids != 0).sum(dim=1, keepdim=True)
    return torch.cat([sentences[:, None], torch.stack(words)], dim=1)


def measure(method: Any, model: Any, sides: list[Side]) -> list[object]:
    """Wall time, CPU time, and each variant's cosines."""
    wall, cpu = time.perf_counter(), time.process_time()
    batches = (sides[start : start + BATCH] for start in range(0, len(sides), BATCH))
    vectors = torch.cat([method(model, batch) for batch in batches])
    cosines = torch.cosine_similarity(vectors[::2], vectors[1::2], dim=-1)
    return [time.perf_counter() - wall, time.process_time() - cpu, cosines.T.tolist()]


def main(folder: str, sides: list[Side]) -> None:
    model = cwe.CWE(folder)
    by_hand(model, sides[:2])
    methods = (by_its_methods, by_hand)
    json.dump({method.__name__: measure(method, model, sides) for method in methods}, sys.stdout)


if __name__ == "__main__":
    with torch.inference_mode():
        main(sys.argv[1], json.load(sys.stdin))
