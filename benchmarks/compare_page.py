"""How long Compare takes to redraw with cached scores, from the click to the painted page."""

import statistics
import tempfile

from playwright.sync_api import Locator, sync_playwright

from benchmarks.harness import heading, report
from tests.browser.server import Server, chromium_path, settle

ROUNDS = 5
TARGET_MS = 500
TABS = ("Largest disagreements", "By verb or condition", "Model against model", "BERT by layer")

_WATCH = """() => { window.redrawn = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("The page did not redraw in a minute.")), 60000);
    const app = document.querySelector('[data-testid="stApp"]');
    const observer = new MutationObserver(() => {
        if (app.dataset.testScriptState !== "notRunning") return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(app, {attributeFilter: ["data-test-script-state"]});
    let start;
    const first = {once: true, capture: true};
    document.addEventListener("pointerdown", () => start = performance.now(), first);
}); }"""


def redraw(control: Locator) -> float:
    control.page.evaluate(_WATCH)
    control.click()
    milliseconds = float(control.page.evaluate("window.redrawn"))
    settle(control.page)
    return milliseconds


def report_times(what: str, times: list[float]) -> None:
    median = statistics.median(times)
    report(what, f"{median:.0f} ms", f"under {TARGET_MS} ms", median < TARGET_MS)


def main() -> None:
    heading("Compare on starter-en, with the bundled space, mBERT and the bundled grammar")
    with tempfile.TemporaryDirectory() as home, Server(home) as server, sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium_path()).new_page(
            reduced_motion="reduce"
        )
        page.goto(f"{server.url}/compare")
        page.get_by_text("correlates best with").wait_for(timeout=120_000)
        settle(page)

        tabs = {name: page.get_by_role("tab", name=name) for name in (*TABS, "Table")}
        rounds = [[redraw(tab) for tab in tabs.values()] for _ in range(ROUNDS)]
        for name, times in zip(tabs, zip(*rounds, strict=True), strict=True):
            report_times(f"Opening “{name}”, median of {ROUNDS}", list(times))

        page.get_by_role("button", name="Settings").click()
        settle(page)
        for setting in ("Only the pairs that every model covers", "Pearson", "Kendall"):
            control = page.get_by_text(setting, exact=True)
            report_times(f"“{setting}”, which resamples", [redraw(control)])


if __name__ == "__main__":
    main()
