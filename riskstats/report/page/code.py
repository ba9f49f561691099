"""Code for the page. A cell is shown with the earlier statements that it needs, so that it runs by itself."""

import ast
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from ...parameters import read

UNCHANGING = {"rs", "chapter", "style"}  # no later cell depends on a call to one of these
SCOPES = ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.ListComp | ast.DictComp | ast.SetComp | ast.GeneratorExp


class Statement(NamedTuple):
    text: str
    reads: set[str]
    binds: set[str]
    changes: set[str]  # as in `table["x"] = ...` or `rows.append(...)`


class History:
    """The statements that a notebook has run so far."""

    def __init__(self) -> None:
        self._statements: list[Statement] = []
        self._effects: dict[str, set[str]] = {}  # what a call of each function changes

    def add(self, source: str) -> None:
        for statement in _statements(source):
            statement.changes.update(*(self._effects.get(name, ()) for name in statement.reads))
            if statement.text.startswith(("def ", "@")):
                self._effects |= dict.fromkeys(statement.binds, statement.changes)
            self._statements.append(statement)

    def set_parameters(self, given: Mapping[str, Any]) -> None:
        """The build's values. `Chapter(globals())` reads them all, which matters unless they are the defaults."""
        defaults = vars(read({})) | read({}).plain()
        unusual = any(value != defaults[name] for name, value in given.items())
        for name, value in given.items():
            self._statements.append(Statement(f"{name} = {value!r}", set(), {name}, {"globals"} if unusual else set()))

    def needed_by(self, source: str) -> str:
        own, needed, texts = _statements(source), set[str](), []
        for statement in reversed(own):
            needed = needed - statement.binds | statement.reads
        for statement in reversed(self._statements):
            if needed & (statement.binds | statement.changes):
                needed = needed - statement.binds | statement.reads
                texts.append(statement.text)
        return "\n".join(reversed(texts))


def _statements(source: str) -> list[Statement]:
    try:
        body = ast.parse(source).body
    except SyntaxError:  # IPython's own syntax, such as %time
        return []
    lines, found = source.splitlines(), []
    for node in body:
        first = min([node.lineno, *(each.lineno for each in getattr(node, "decorator_list", []))])
        found.append(Statement("\n".join(lines[first - 1 : node.end_lineno]), *_names(node)))
    return found


def _names(node: ast.AST) -> tuple[set[str], set[str], set[str]]:
    """The names that a piece of code reads, binds and changes."""
    reads, binds, changes = set[str](), set[str](), set[str]()
    for child in ast.iter_child_nodes(node):
        for names, more in zip((reads, binds, changes), _names(child)):
            names |= more
    match node:
        case ast.Name(id=name, ctx=ast.Load()) | ast.AugAssign(target=ast.Name(id=name)):
            reads.add(name)
        case ast.Name(id=name) | ast.arg(arg=name):
            binds.add(name)
        case ast.alias():
            binds.add((node.asname or node.name).partition(".")[0])
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            changes |= _names(node.value)[0]
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))):
            changes |= _names(owner)[0] - UNCHANGING
        case ast.For():
            reads -= _names(node.target)[1] - _names(node.iter)[0]
    if isinstance(node, SCOPES):
        return reads - binds, {node.name} if hasattr(node, "name") else set(), changes - binds
    return reads, binds, changes


def highlighted(source: str) -> str:
    html = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return re.sub(r'<span class="(?:n|p|o|w)">([^<]*)</span>', r"\1", html)  # the page leaves these in plain ink
