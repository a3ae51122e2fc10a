import math
import os
import time

import pytest

from core.runtime import shards
from core.runtime.errors import UnavailableError
from core.runtime.shards import map_shards


def test_results_keep_their_order_and_few_items_are_read_ahead():
    read = []

    def items():
        for number in range(200):
            read.append(number)
            yield number

    def square(number):
        time.sleep(0.02 if number == 0 else 0)
        return number * number

    for done, result in enumerate(map_shards(square, items())):
        assert result == done * done
        assert len(read) <= done + shards.cores() + 1
    assert len(read) == 200


def test_an_error_in_a_process_reaches_the_caller():
    results = map_shards(math.sqrt, [4, -1], processes=True)
    assert next(results) == 2
    with pytest.raises(ValueError, match=r"math domain|nonnegative"):
        next(results)


def test_a_process_that_dies_gives_a_message():
    with pytest.raises(UnavailableError, match="ended without a result"):
        list(map_shards(os._exit, [1], processes=True))
