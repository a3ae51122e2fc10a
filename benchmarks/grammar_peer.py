"""c2xg's side of `benchmarks.grammar`, run in c2xg's own environment."""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Callable

from c2xg.Association import Association
from c2xg.Candidates import BeamSearch
from c2xg.Parser import detail_model, parse_fast

Line = list[tuple[int, ...]]


def main() -> None:
    request = json.load(sys.stdin)
    texts = {
        stage: [[tuple(token) for token in line] for line in lines]
        for stage, lines in request["texts"].items()
    }
    known: dict[tuple[int, ...], dict[tuple[int, ...], dict[str, float]]] = defaultdict(dict)
    for left, right, lr, rl in request["links"]:
        known[tuple(left)][tuple(right)] = {"LR": lr, "RL": rl, "Max": max(lr, rl), "Frequency": 1}
    grammar = [tuple(map(tuple, slots)) for slots in request["grammar"]]
    counter, search = Association(None), BeamSearch(request["theta"], 0, dict(known))
    indexed = detail_model(grammar)

    def count(lines: list[Line]) -> object:
        return counter.calculate_association(counter.find_ngrams(lines, n_gram_threshold=10))

    def propose(lines: list[Line]) -> object:
        return [search.beam_search(line) for line in lines]

    def match(lines: list[Line]) -> int:
        # Its quickest matcher, which lists the matches and builds no matrix.
        return sum(len(parse_fast(line, indexed, len(grammar), True)) for line in lines)

    stages = {"counting": count, "search": propose, "matching": match}
    rates = {stage: _rate(work, texts[stage]) for stage, work in stages.items()}
    print(json.dumps(rates | {"matches": match(texts["matching"])}))


def _rate(work: Callable[[list[Line]], object], lines: list[Line]) -> float:
    started = time.process_time()
    work(lines)
    return sum(map(len, lines)) / (time.process_time() - started)


if __name__ == "__main__":
    main()
