"""Limits on what users bring, set well above real use. `docs/formats.md` lists them."""

MEGABYTE = 1024 * 1024

UPLOAD_BYTES = 200 * MEGABYTE
UNPACKED_BYTES = 500 * MEGABYTE
TABLE_ROWS = 1_000_000
TABLE_COLUMNS = 20_000
TABLE_CELLS = 10_000_000
SENTENCE_CHARACTERS = 5_000
