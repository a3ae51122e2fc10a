"""Parsed text in; normalised tokens and dependencies out."""

from typing import TYPE_CHECKING

from ..runtime.lazy import entry_points

if TYPE_CHECKING:
    from .concordance import CorpusLine
    from .language import base_code
    from .parsers import bundled_parser, installed_parsers
    from .parsing import parse_files
    from .raw_text import parser_for
    from .relations import (
        RELATION_NAMES,
        TAG_NAMES,
        Context,
        Dependency,
        Word,
        describe,
        relation_name,
    )
    from .streams import check_output
else:
    __getattr__ = entry_points(__name__)
