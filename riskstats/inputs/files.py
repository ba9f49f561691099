"""Players' files, as games, editors and spreadsheets save them."""

import math
from pathlib import Path

MAX_BYTES = 5_000_000
ENCODINGS = ["utf_8", "cp1252", "latin_1", "utf_16", "utf_32"]


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    with path.expanduser().open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f"the limit for a file is {MAX_BYTES:,} bytes")
    # Names are no prose to judge by, so the sample is one byte and nothing is too messy: the first that decodes wins.
    return str(from_bytes(content, cp_isolation=ENCODINGS, steps=1, chunk_size=1, threshold=math.inf).best())
