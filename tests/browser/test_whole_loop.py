"""Rate, agree, compare and explain on a starter set, by clicks and keys alone."""

import re

import pingouin
from playwright.sync_api import expect

from core.datasets import catalogue
from core.studies.store.store import open_store
from tests.browser.charts import click_in_chart
from tests.browser.rating import expect_pair, expect_saved
from tests.browser.server import choose, settle
from tests.browser.test_compare import HEADLINE, explained, points
from tests.browser.test_studies import click, fill

RATED = 8


def rate_by_keys(page, link, bias):
    """What was pressed, by the two sentences that were on the screen."""
    page.goto(link)
    page.get_by_role("button", name="Start").click()
    given = {}
    for number in range(1, RATED + 1):
        expect_pair(page, number)
        sentences = frozenset(page.locator(".sentence").all_inner_texts())
        given[sentences] = 1 + sum(map(len, sentences)) % 5 + number % 2 * bias
        page.keyboard.press(str(given[sentences]))
    expect_saved(page)
    return given


def expect_icc(page, ratings):
    table = pingouin.intraclass_corr(ratings, "item", "rater", "rating")
    icc = table.set_index("Type").loc["ICC(A,1)", "ICC"]
    expect(page.get_by_role("heading", name=f"ICC(A,1) = {icc:.2f}")).to_be_visible()


def test_from_bundled_ratings_to_a_study_to_one_explained_score(owner, new_page):
    owner.goto("/agreement")
    choose(owner, "Ratings", "(starter-gl)")
    expect_icc(owner, catalogue.load("starter-gl").ratings)

    owner.goto("/studies?source=starter-gl")
    owner.get_by_text("What raters read first").click()
    choose(owner, "Language of the rating page", "English")
    settle(owner)
    owner.get_by_text("Who rates what").click()
    owner.get_by_text("Give each rater their own order").click()
    settle(owner)
    click(owner, "Save as a draft")
    click(owner, "Open to raters")
    fill(owner, "Links without a name", "2")
    click(owner, "Make links")
    links = owner.locator("code", has_text="/rate?rater=")
    expect(links).to_have_count(2)
    given = [rate_by_keys(new_page(), link, n) for n, link in enumerate(links.all_inner_texts())]

    pairs = {p.id: frozenset((p.a.text, p.b.text)) for p in catalogue.load("starter-gl").pairs}
    stored = open_store().results.history("starter-gl study 1")
    for pressed, (_, rows) in zip(given, stored.groupby("rater"), strict=True):
        assert dict(zip(rows["item"].map(pairs), rows["rating"], strict=True)) == pressed
    owner.get_by_role("link", name="See agreement").click()
    expect_icc(owner, stored)

    owner.goto("/compare?source=starter-gl")
    expect(owner.locator(".ytick", has_text="mBERT").first).to_be_visible()
    expect(owner.get_by_text(HEADLINE)).to_be_visible()
    settle(owner)
    click_in_chart(owner, points(owner, "ratings-against-scores").first)
    assert explained(owner)["source"] == "starter-gl"
    expect(owner.get_by_text(re.compile(r"share \d+ contexts")).first).to_be_visible()
