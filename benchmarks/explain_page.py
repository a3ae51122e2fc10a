"""How long Explain takes to redraw after a change: on the server, and until Chromium shows it."""

import statistics
import tempfile
import time
from collections.abc import Callable

import psutil
from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import heading, report
from tests.browser.server import Server, chromium_path, settle

REPEATS = 8
"""Even, so that each series of changes ends where it began."""

# From the user's event to the first frame after Streamlit has finished the run.
STOPWATCH = """() => {
  const app = document.querySelector('[data-testid="stApp"]');
  let started;
  const start = () => { started = performance.now(); };
  document.addEventListener('pointerdown', start, {once: true, capture: true});
  window.redrawn = new Promise((resolve, reject) => {
    setTimeout(reject, 30000, new Error('The page did not redraw.'));
    new MutationObserver((_, observer) => {
      if (app.dataset.testScriptState !== 'notRunning') return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - started));
    }).observe(app, {attributeFilter: ['data-test-script-state']});
  });
}"""


def measure(page: Page, server: Server, what: str, change: Callable[[int], object]) -> None:
    process, shown, cpu = psutil.Process(server.process.pid), [], []
    for turn in range(REPEATS + 2):
        page.evaluate(STOPWATCH)
        before = sum(process.cpu_times()[:2])
        change(turn)
        shown.append(page.evaluate("window.redrawn"))
        cpu.append(1000 * (sum(process.cpu_times()[:2]) - before))
        time.sleep(0.4)
    # The first two turns load what the change needs.
    wall, work = statistics.median(shown[2:]), statistics.median(cpu[2:])
    report(f"{what} (server CPU {work:.0f} ms)", f"{wall:.0f} ms", "under 300 ms", wall < 300)


def main() -> None:
    heading(f"A change on Explain, until it is drawn: the median of {REPEATS}")
    with tempfile.TemporaryDirectory() as home, Server(home) as server, sync_playwright() as tool:
        browser = tool.chromium.launch(executable_path=chromium_path())
        page = browser.new_page(viewport={"width": 1280, "height": 1000})
        page.set_default_timeout(120_000)
        page.goto(f"{server.url}/explain")
        page.get_by_role("button", name="What if").click()
        settle(page)

        def direction(turn: int) -> None:
            page.get_by_role("radio", name=("Right to left", "Left to right")[turn % 2]).click()

        measure(page, server, "the direction", direction)
        page.keyboard.press("Escape")
        settle(page)
        member = page.locator('[class*="st-key-explain-member-0"] button[aria-checked]').first
        measure(page, server, "a class member switched off", lambda _: member.click())

        for tab in ("Steps", "One word"):
            page.get_by_role("tab", name=tab).click()
            settle(page)

            def word(turn: int) -> None:
                page.get_by_role("radio", name=("B approve", "A pass")[turn % 2]).click()

            measure(page, server, f"another word under {tab}", word)

        def open_tab(turn: int) -> None:
            page.get_by_role("tab", name=("Difference", "Contexts")[turn % 2]).click()

        measure(page, server, "another tab", open_tab)
        browser.close()


if __name__ == "__main__":
    main()
