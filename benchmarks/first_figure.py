"""The first figure on a page, in a server that has just started and has had time to warm up."""

import time
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import heading, report
from tests.browser.server import Server, chromium_path, settle

PAGES = {"agreement": "ICC(A,1)", "compare": "correlates best with", "explain": "Out of context"}
SENTENCES = {"explain": "contexts here"}
"""The sentence with the score. In a new browser, the figures above it wait for Plotly's script."""
READING_SECONDS = 3
"""Spent on Home before the click."""


def main() -> None:
    heading("The first figure after a first start")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium_path())
        for name, text in PAGES.items():
            with TemporaryDirectory() as home, Server(home) as server:
                started = time.perf_counter()
                while server.pages.cpu_percent(2.0) > 5:
                    pass
                report(f"{name}: warming up", f"{time.perf_counter() - started - 2:.0f} s")
                # The page that a start opens, so that the browser has Streamlit's scripts.
                page = browser.new_page()
                page.goto(server.url)
                page.get_by_role("heading").first.wait_for()
                settle(page)
                page.wait_for_timeout(1000 * READING_SECONDS)
                started = time.perf_counter()
                page.get_by_role("link", name=name.capitalize(), exact=True).first.click()
                first = _shown(page, text) - started
                report("  from the menu", f"{first:.1f} s", "1.5 s", first <= 1.5)
                page.close()
                page, started = browser.new_page(), time.perf_counter()
                page.goto(f"{server.url}/{name}")
                answer = _shown(page, SENTENCES.get(name, text)) - started
                rest = f"{answer:.1f} s"
                if name in SENTENCES:
                    rest += f", and {_shown(page, text) - started:.1f} s for the rest"
                report("  again, by a link in a new browser", rest, "1.5 s", answer <= 1.5)
                page.close()


def _shown(page: Page, text: str) -> float:
    page.wait_for_function("text => document.body.innerText.includes(text)", arg=text)
    return time.perf_counter()


if __name__ == "__main__":
    main()
