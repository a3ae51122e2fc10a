"""A table of text as LaTeX, with booktabs' rules. Users' text comes out as it went in."""

import re
from collections.abc import Sequence

import pandas as pd

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # Braces keep a cell's first character from being read as an option of the line before.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "ρ": r"$\rho$",
        "τ": r"$\tau$",
        "θ": r"$\theta$",
        "−": "$-$",
        "–": "--",
        "“": "``",
        "”": "''",
        "’": "'",
    }
)


def escape(text: str) -> str:
    line = " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())
    return re.sub("-(?=-)", "-\0", line).translate(_ESCAPES).replace("\0", "{}")


def booktabs(table: pd.DataFrame, caption: str, text_columns: int) -> str:
    """The first `text_columns` are set to the left, and the others to the right."""

    def line(cells: Sequence[object]) -> str:
        return "    " + " & ".join(escape(str(cell)) for cell in cells) + r" \\"

    alignment = "l" * text_columns + "r" * (len(table.columns) - text_columns)
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"  \centering\small",
        rf"  \begin{{tabular}}{{{alignment}}}",
        r"    \toprule",
        line(list(table.columns)),
        r"    \midrule",
        *(line(cells) for cells in table.itertuples(index=False)),
        r"    \bottomrule",
        r"  \end{tabular}",
        rf"  \caption{{{escape(caption)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
