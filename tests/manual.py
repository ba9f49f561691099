"""The manual's pages, and the names that they document."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def documented(text):
    """The names that begin a piece of inline code, as in `battle(a, d)` or `rs.plots.slope`, or that follow `rs.`.

    A word of prose does not count, and neither does a variable or a comment in an example.
    """
    examples = re.findall(r"(?s)```.*?```", text)
    prose = re.sub(r"(?s)```.*?```", "", text)
    paths = re.findall(r"\brs\.([\w.]+)", " ".join(examples))
    for code in re.findall(r"`([^`]+)`", prose):
        paths += re.findall(r"^([\w./-]+)(?:$|[(=])", code)
    return {name for path in paths for name in re.split(r"[./]", path)}
