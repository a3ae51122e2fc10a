"""What a rater's start costs in a study of 200 pairs, from the 50th rater to the 5,000th.

One rater in ten answers a few pairs. They arrive three seconds apart by the store's clock, so
earlier ones keep giving their places up. `--database postgresql` counts the wall clock.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import count, islice
from pathlib import Path
from unittest.mock import patch

from benchmarks import harness
from core.studies.design.design import Assignment, Design
from core.studies.rating.protocol import Start
from core.studies.store.store import Store
from tests.studies.postgres import throwaway_postgres
from tests.studies.raters import answer, latin_pairs, new_token, send

WINDOW = 40
METHODS = {
    "all": Assignment(),
    "quota": Assignment("quota", ratings_per_item=10_000, items_per_rater=50),
    "latin": Assignment("latin", set_column="set", condition_column="condition"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", choices=["sqlite", "postgresql"], default="sqlite")
    parser.add_argument("--method", choices=list(METHODS), default="all")
    parser.add_argument("--raters", type=int, default=5_000)
    options = parser.parse_args()
    harness.heading(f"A rater's start: 200 pairs, {options.method}, on {options.database}")
    with ExitStack() as stack:
        old, young = (starts(new_store(stack, options.database), options.method) for _ in "ab")
        costs = list(islice(old, options.raters - WINDOW))
        first = list(islice(young, 50 - WINDOW))
        # The machine's speed drifts, so a new study's starts take turns with the last ones.
        for _ in range(WINDOW):
            costs.append(next(old))
            first.append(next(young))
    medians = [statistics.median(each[-WINDOW:]) for each in (first, costs)]
    for mark, median in zip((50, options.raters), medians, strict=True):
        harness.report(f"Median of the {WINDOW} starts up to number {mark:,}", f"{median:.1f} ms")
    ratio = medians[1] / medians[0]
    harness.report("The last over number 50", f"{ratio:.2f}", "level, under 1.25", ratio < 1.25)


def new_store(stack: ExitStack, database: str) -> Store:
    address: str | Path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "start.db"
    if database == "postgresql":
        address = stack.enter_context(throwaway_postgres()).render_as_string(False)
    return stack.enter_context(closing(Store(address)))


def starts(store: Store, method: str) -> Iterator[float]:
    """Yield the milliseconds of one rater's start after another."""
    store.studies.create(Design("crowd", latin_pairs(50, 4), assignment=METHODS[method]))
    store.studies.open("crowd")
    link = store.studies.set_open_link("crowd", True).open_token
    clock, began = time.process_time if store.database.path else time.perf_counter, time.time()
    for number in count():
        with patch("time.time", partial(float, began + 3 * number)):
            start, before = Start(new_token(), link, f"participant-{number}"), clock()
            cards = store.admission.start(start).cards
            cost = 1000 * (clock() - before)
            if number % 10 == 0:
                send(store, start.rater, *(answer(card, 4) for card in cards[:5]))
        yield cost


if __name__ == "__main__":
    main()
