"""Users' text in a Plotly chart, which would otherwise read it as HTML, TeX or a template."""

import html


def chart_text(text: str) -> str:
    """For a label or a hover text. Never put it in a `hovertemplate`."""
    return html.escape(text, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")
