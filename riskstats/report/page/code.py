"""Code for the page: a cell, after the parameters that it names and the `setup` cells in force."""

import ast
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

_LEXER = PythonLexer()
_FORMATTER = HtmlFormatter(nowrap=True)


def preamble(source: str, setups: Sequence[str], values: Mapping[str, Any]) -> str:
    """What comes before a cell so that it runs by itself."""
    named = _variables("\n".join([*setups, source]))
    assignments = [f"{name} = {json.dumps(value)}" for name, value in values.items() if name in named]
    return "\n\n".join(filter(None, ["\n".join(assignments), *setups]))


def _variables(code: str) -> set[str]:
    """The variables that some code reads."""
    try:
        tree = ast.parse(code)
    except SyntaxError:  # IPython's own syntax, such as %time
        return set(re.findall(r"\w+", code))
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}


def highlighted(source: str) -> str:
    html = highlight(source, _LEXER, _FORMATTER)
    if source.rstrip().rpartition("\n")[2].startswith(" "):
        html += "\n"  # the python prompt ends an indented block at a blank line
    return re.sub(r'<span class="(?:n|p|o|w)">([^<]*)</span>', r"\1", html)  # the page leaves these in plain ink
