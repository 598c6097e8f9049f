"""The largest inputs that readers take. Each is well above any published file."""

MAX_LINE_BYTES = 32 * 2**20
MAX_DIMENSIONS = 16_384
MAX_WORDS = 20_000_000
MAX_TABLE_BYTES = 512 * 2**20  # unpacked
MAX_TABLE_ROWS = 5_000_000
