"""Code for the page."""

import re

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_LEXER = PythonLexer()
_FORMATTER = HtmlFormatter(nowrap=True)


def highlighted(source: str) -> str:
    html = highlight(source, _LEXER, _FORMATTER)
    if source.rstrip().rpartition("\n")[2].startswith(" "):
        html += "\n"  # the python prompt ends an indented block at a blank line
    return re.sub(r'<span class="(?:n|p|o|w)">([^<]*)</span>', r"\1", html)  # the page leaves these in plain ink
