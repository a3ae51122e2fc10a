"""Ratings written by hand, and the masked version of a published set."""

import pandas as pd

SHROUT_AND_FLEISS = "9 6 8 7 10 6 / 2 1 4 1 5 2 / 5 3 6 2 6 4 / 8 2 8 6 9 7"
KRIPPENDORFF = (
    "1 2 3 3 2 1 4 1 2 . . . / 1 2 3 3 2 2 4 1 2 5 . 3 / "
    ". 3 3 3 2 3 4 2 2 5 1 . / 1 2 3 3 2 4 4 1 2 5 1 ."
)


def by_rater(text):
    """A row for each rater, with a dot for a missing rating."""
    cells = [
        (f"i{item:02}", f"r{rater}", float(cell))
        for rater, row in enumerate(text.split("/"))
        for item, cell in enumerate(row.split())
        if cell != "."
    ]
    return pd.DataFrame(cells, columns=["item", "rater", "rating"])


def masked(dataset):
    ratings = dataset.ratings
    row = ratings["item"].map({pair.id: row for row, pair in enumerate(dataset.pairs)})
    column = pd.factorize(ratings["rater"])[0]
    return ratings[(7 * row + 3 * column) % 10 >= 3]
