"""What is on screen, as a value that two browsers, or two moments, can be compared by."""

import time
from difflib import unified_diff
from pprint import pformat

from tests.browser.conftest import PATIENCE_MS
from tests.browser.server import settle

# It is null until the page is whole. A table's cells are in its canvas, for screen readers, and
# come later than the rest.
_SCREEN = """() => {
  const idle = "html:not([data-run-held]) [data-test-script-state=notRunning]";
  const main = document.querySelector(`${idle} [data-testid=stMain]`);
  if (!main?.innerText.trim()) return null;
  const all = (selector) => [...main.querySelectorAll(selector)].filter((e) => e.checkVisibility());
  const tables = all("[data-testid=stDataFrame]");
  if (!tables.every((table) => table.querySelector("th"))) return null;
  const cells = "[id=glide-cell-0-0], [id=glide-cell-1-0], [id=glide-cell-0-1]";
  // A chart's label follows the mouse, and not the address. Plotly may leave one behind when the
  // mouse goes while the chart is redrawn.
  const labels = [...main.querySelectorAll(".hoverlayer")];
  labels.forEach((e) => (e.style.visibility = "hidden"));
  const lines = main.innerText.split("\\n").map((line) => line.trim());
  labels.forEach((e) => (e.style.visibility = ""));
  return {
    // Without a popover's arrow, as the address does not say which is open.
    text: lines.filter((line) => line && !/^expand_(more|less)$/.test(line)),
    chosen: all("[role=tab][aria-selected=true], [aria-checked=true]").map((e) => e.innerText),
    fields: all("input:not([type=file]), textarea").map((e) => [e.value, e.checked]),
    expanders: all("details").map((e) => e.open),
    tables: tables.map((table) => [...table.querySelectorAll(cells)].map((e) => e.textContent)),
  };
}"""


def screen(page):
    """Return what is on screen, once it has stopped changing."""
    before = None
    for _ in _patiently(page):
        if (now := page.evaluate(_SCREEN)) and now == before:
            return now
        before = now
        settle(page)
    raise AssertionError(f"{page.url} does not come to rest")


def assert_shows(page, address, expected, how):
    for _ in _patiently(page):
        if (now := (page.url, page.evaluate(_SCREEN))) == (address, expected):
            return
    lines = (pformat(view, width=200).splitlines() for view in ((address, expected), now))
    changes = unified_diff(*lines, n=1, lineterm="")
    raise AssertionError("\n".join([f"After {how}, at {address}:", *changes]))


def _patiently(page):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while time.monotonic() < deadline:
        page.wait_for_timeout(250)
        yield
