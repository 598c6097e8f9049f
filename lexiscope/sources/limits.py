"""The largest inputs that readers take. Each is well above any published file."""

MAX_LINE_BYTES = 32 * 2**20
MAX_DIMENSIONS = 16_384
MAX_WORDS = 20_000_000
MAX_TABLE_BYTES = 512 * 2**20  # unpacked
MAX_TABLE_ROWS = 5_000_000
MAX_WORKBOOK_BYTES = 200 * 2**20  # unpacked; its XML takes three times that in memory
MAX_IMAGE_BYTES = 16 * 2**20  # of Visual Genome's JSON
