"""Using a Plotly chart as a person does."""


def click_in_chart(page, mark):
    """With the mouse, as Plotly takes a click to be on the mark that is hovered over."""
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    page.locator(".hovertext").wait_for()
    page.mouse.down()
    page.mouse.up()
