"""Defines the size limits of the public contract."""

MAX_MEMORY_BYTES = 16 * 1024
MAX_SLICE_BYTES = 256 * 1024
MAX_REQUEST_BYTES = 4 * 1024 * 1024
MAX_LABEL_CHARS = 200
MAX_RESULTS = 100
MAX_PAGE = 500
MAX_BULK = 100_000  # Memories in one change.
MAX_BUDGET_TOKENS = 20_000
