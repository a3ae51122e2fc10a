"""What `plain` sends to Streamlit's Markdown."""

import pytest

from pages.widgets.text import plain


def test_an_address_in_a_message_can_be_copied_as_it_is():
    assert plain("Get https://example.org/a_b/c-1.xlsx, or not.") == (
        "Get `https://example.org/a_b/c-1.xlsx`\\, or not\\."
    )


@pytest.mark.parametrize(
    "text", ["https://a.b/`[x](y)", "https://a.b/:material/x:", "`https://a.b"]
)
def test_nothing_else_gets_into_or_out_of_the_code_span(text):
    assert "`" not in plain(text).replace("\\`", "")
    assert "://" not in plain(text).replace("\\", "")
