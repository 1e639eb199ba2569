"""How much the readers take. Each limit is far above real use."""

MEGABYTE = 1_000_000

# CSV, TSV and JSON Lines are streamed.
MAX_FILE_BYTES = 4_000 * MEGABYTE
# A JSON document, and the text of a workbook, are held in memory.
MAX_JSON_BYTES = 250 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_RUBRIC_BYTES = 5 * MEGABYTE

MAX_FIELD_CHARS = 10_000_000
# A whole JSON document is often one line.
MAX_LINE_CHARS = MAX_JSON_BYTES
MAX_COLUMNS = 2_000
MAX_NESTING = 64
