"""Using a Plotly chart or a table as a person does."""


def click_in_chart(page, mark):
    """With the mouse, as Plotly takes a click to be on the mark that is hovered over."""
    # In the middle, as the menu covers the top of the window.
    mark.evaluate("mark => mark.scrollIntoView({ block: 'center' })")
    box = mark.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    page.locator(".hovertext").wait_for()
    page.wait_for_timeout(180)  # Plotly looks every 50 ms, and the label may be the last mark's.
    page.mouse.down()
    page.mouse.up()


def click_in_table(grid, row):
    """A table is a canvas, in which the header and each row are 35 pixels high."""
    position = {"x": 60, "y": 52 + 35 * row}
    grid.hover(position=position)
    grid.click(position=position, delay=50)


def chart(page, name):
    """A clickable chart, by a part of the name that the page gives it, with hyphens for spaces."""
    return _clickable(page, "figure", name)


def table(page, name):
    return _clickable(page, "table", name).locator(".dvn-scroller")


def _clickable(page, kind, name):
    return page.locator(f"[class*='st-key-{kind}-'][class*='-{name}-' i][class*='-at-']").first
