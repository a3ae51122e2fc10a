"""Lower case, in which Turkish and Azerbaijani keep the dotted and the dotless i apart."""

import re
import unicodedata
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from polars import DataFrame

_TURKIC = re.compile(r"(tr|tur|az|aze)([-_]|$)")


def lower(text: str, language: str) -> str:
    """Return text in lower case, as a language writes it, with composed accents."""
    if _TURKIC.match(language):
        text = unicodedata.normalize("NFC", text).replace("İ", "i").replace("I", "ı")
    return unicodedata.normalize("NFC", text.lower())


def with_lower_i(tokens: "DataFrame", language: str, *columns: str) -> "DataFrame":
    """Return the tokens with a Turkic language's İ and I lowered. The rest needs no language."""
    if not _TURKIC.match(language):
        return tokens
    return tokens.with_columns(
        tokens[name].str.replace_many(["İ", "I"], ["i", "ı"]) for name in columns
    )
