"""How long Compare takes to redraw with cached scores."""

from benchmarks.harness import heading
from benchmarks.redraw import opened, report_redraws
from tests.browser.server import settle

ROUNDS = 5
TARGET_MS = 500
TABS = ("Largest disagreements", "By verb or condition", "Model against model", "BERT by layer")
SETTINGS = ("Only the pairs that every model covers", "Pearson", "Kendall")


def main() -> None:
    heading(f"Compare on starter-en, three bundled models: tabs {ROUNDS} times, settings once")
    with opened("compare", "correlates best with") as stopwatch:
        page = stopwatch.page
        tabs = {name: page.get_by_role("tab", name=name) for name in (*TABS, "Table")}
        rounds = [[stopwatch.click(tab) for tab in tabs.values()] for _ in range(ROUNDS)]
        for name, redraws in zip(tabs, zip(*rounds, strict=True), strict=True):
            report_redraws(f"Opening “{name}”", redraws, TARGET_MS)

        page.get_by_role("button", name="Settings").click()
        settle(page)
        for setting in SETTINGS:
            # Once each: the second time, its resamples would be cached.
            redraw = stopwatch.click(page.get_by_text(setting, exact=True))
            report_redraws(f"“{setting[:14]}”, which resamples", [redraw], TARGET_MS)


if __name__ == "__main__":
    main()
