"""Limits on what users bring, set well above real use. `docs/formats.md` lists them."""

MEGABYTE = 1024 * 1024

UPLOAD_BYTES = 200 * MEGABYTE
UNPACKED_BYTES = 500 * MEGABYTE
TABLE_ROWS = 1_000_000
TABLE_COLUMNS = 20_000
TABLE_CELLS = 10_000_000
SENTENCE_CHARACTERS = 5_000
BERT_TOKENS = 512

STUDY_PAIRS = 100_000
PAIRS_PER_RATER = 10_000
STUDY_TEXT_CHARACTERS = 50_000
NAME_CHARACTERS = 100
COMMENT_CHARACTERS = 2_000
REQUEST_BYTES = MEGABYTE
ANSWERS_PER_REQUEST = 50
ANSWERS_PER_TRIAL = 100
REQUESTS_PER_RATER_MINUTE = 1_200
NEW_RATERS_PER_MINUTE = 600
RATERS_PER_STUDY = 10_000
WIDE_CELLS = 20_000_000
"""Pairs times raters times scales, in a wide export. The long one has no such limit."""
CROSSED_LEVELS = 4_000
"""Raters or items, whichever are fewer, for REML: it inverts a matrix with a row for each."""

CORPUS_SENTENCE_BYTES = 16 * MEGABYTE
"""One sentence of CoNLL-U. A corpus is read in blocks, so its own size has no limit."""
RAW_PARAGRAPH_CHARACTERS = 200_000
SPACE_UNPACKED_BYTES = 8_000 * MEGABYTE
