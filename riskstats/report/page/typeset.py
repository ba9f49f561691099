"""A chapter's Markdown, HTML and TeX as HTML for the page.

As in JupyterLab, formulas are lifted out before the Markdown is parsed, so that a | or a + in one means nothing to it.
"""

import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from html import escape, unescape
from mimetypes import guess_type
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from ..notebooks import CHAPTERS, Notebook
from .formulas import Formulas, formula_pattern
from .sanitize import sanitized

_MARKDOWN = MarkdownIt("commonmark", {"typographer": True, "tasklists": True})
_MARKDOWN.enable(["table", "strikethrough", "smartquotes"]).use(gfm_autolink_plugin)
_LIFTED = re.compile(r"LIFTEDFORMULA(\d+)X")
_STRAY_TEX = re.compile(r"\\(?:begin|eqref|ref)\{.*?\}|\\\(.*?\\\)|\\\[.*?\\\]|\$\$")
_NOT_PROSE = re.compile(r"""(?s)(<pre\b.*?</pre>|<code\b.*?</code>|<style\b.*?</style>|<(?:[^>"]|"[^"]*")*>)""")


class Typesetter:
    """Renders one chapter. It collects the title, the other headings, and what it could not show."""

    def __init__(self, notebook: Notebook) -> None:
        self.notebook = notebook
        self.anchor = anchor_of(notebook.name, notebook.ours)
        self.formulas = Formulas(self.anchor)
        self.title: str | None = None
        self.headings: list[dict[str, Any]] = []
        self.warnings: list[str] = []
        self.links: dict[str, str] = {}
        self.attachments: Mapping[str, Mapping[str, str]] = {}  # of the cell being rendered
        self._anchors: set[str] = set()

    def html(self, markdown: str) -> str:
        html = self._with_formulas(markdown, lambda text: self._clean(_MARKDOWN.render(text)))
        if '<code class="language-mermaid">' in html:
            self.warnings.append("the page cannot draw a mermaid diagram, and shows its source")
        html = re.sub(r"(?s)<pre><code\b[^>]*>(.*?)\n?</code></pre>", r'<pre class="code">\1</pre>', html)
        html = re.sub(r"<table\b[^>]*>", '<div class="scroll" tabindex="0"><table class="prose">', html)
        html = html.replace("</table>", "</table></div>")
        return re.sub(r"(?s)<h([1-6])\b[^>]*>(.*?)</h\1>", self._heading, html)

    def phrase(self, markdown: str) -> str:
        """HTML for a caption, without a paragraph around it."""
        return self._with_formulas(markdown, lambda text: self._clean(_MARKDOWN.renderInline(text)))

    def html_output(self, html: str) -> str:
        html = self._clean(html, is_output=True)
        html = _in_prose(html, lambda text: self._with_formulas(unescape(text), escape) if "$" in text else text)
        return f'<div class="scroll output-html" tabindex="0">{html}</div>'

    def latex_output(self, text: str) -> str:
        """Words with formulas among them, or else one formula, which is displayed."""
        text = re.sub(r"(?<!\\)\\[()]", "$", text.strip())
        text = re.sub(r"(?<!\\)\\[][]", "$$", text)
        if re.fullmatch(r"\$[^$]+\$", text) or ("\\" in text and not re.search(formula_pattern(text), text)):
            text = f"$${text.strip('$')}$$"
        return f"<p>{self._with_formulas(text, escape)}</p>"

    def new_anchor(self, html: str) -> str:
        """An unused id for a place with these words."""
        words = unescape(re.sub(r"<.*?>", "", html))
        anchor = first_choice = f"{self.anchor}-{_slug(words)}"
        number = 1
        while anchor in self._anchors:
            number += 1
            anchor = f"{first_choice}-{number}"
        self._anchors.add(anchor)
        return anchor

    def _with_formulas(self, text: str, render: Callable[[str], str]) -> str:
        """The text as `render` makes it HTML, without letting it see the formulas."""
        formulas: list[str] = []

        def lift(found: re.Match[str]) -> str:
            line = text[: found.start()].rpartition("\n")[2]
            formulas.append(found[0].replace("\n>", "\n") if line.startswith(">") else found[0])
            return f"LIFTEDFORMULA{len(formulas) - 1}X"

        def typeset(prose: str) -> str:
            if stray := _STRAY_TEX.search(prose):
                advice = "put a formula within $ or $$, and leave no line of it empty"
                self.warnings.append(f"the page shows {stray[0][:80]} as text; {advice}")
            prose = re.sub(r"(?<=[0-9])\s+v\s+(?=[0-9])", "\N{NO-BREAK SPACE}v\N{NO-BREAK SPACE}", prose)  # 10 v 10
            return _LIFTED.sub(lambda mark: self._formula(formulas[int(mark[1])]), prose)

        html = _in_prose(render(re.sub(formula_pattern(text), lift, text)), typeset)
        return _LIFTED.sub(lambda mark: escape(formulas[int(mark[1])]), html)  # those in code and in attributes

    def _formula(self, formula: str) -> str:
        try:
            return self.formulas.html(formula)
        except ValueError as error:
            problem = f"{formula[:120]} cannot be typeset: {error}"
        if self.notebook.ours:
            raise ValueError(problem)
        self.warnings.append(f"{problem}; the page shows its TeX")
        return f'<code class="tex">{escape(formula)}</code>'

    def _heading(self, heading: re.Match[str]) -> str:
        """A first heading of the top level is the title, and leaves its place. A later one is a section."""
        level = int(heading[1])
        html = heading[2]
        unlinked = re.sub(r"</?a\b.*?>", "", html)
        if level == 1 and self.title is None and not self.headings:
            self.title = unlinked
            return ""
        level = max(level, 2)
        anchor = self.new_anchor(html)
        self.headings.append({"level": level, "anchor": anchor, "html": unlinked})
        tag = f"h{min(level + 1, 6)}"  # the page's own title is the h1
        return f'<{tag} id="{anchor}">{html}</{tag}>'

    def _clean(self, html: str, is_output: bool = False) -> str:
        """Sanitized HTML, whose links lead into the page and whose pictures are embedded."""

        def rewrite(tag: str, attribute: str, value: str) -> str | None:
            if attribute == "href":
                return self._target(value)
            if attribute in ("id", "name") and not is_output:
                return self.new_anchor(value)
            if tag in ("audio", "video", "source", "input") and attribute == "src" and not value.startswith("data:"):
                self.warnings.append(f"the page leaves out {value[:80]}, which is another file")
                return None
            return value

        html, left_out = sanitized(html, rewrite, is_output)
        if left_out:
            self.warnings.append("the page leaves out " + "; ".join(left_out))
        html = re.sub(r"(?s)<a>(.*?)</a>", r"\1", html)
        return re.sub(r"""<img\b(?:[^>"]|"[^"]*")*>""", self._picture, html)

    def _target(self, url: str) -> str | None:
        """A link to a notebook, or into one, leads to that place in the page. Other files do not travel with it."""
        if re.match(r"\w+:", url):
            return url
        file, _, place = unquote(url).partition("#")
        if file and not file.endswith(".ipynb"):
            self.warnings.append(f"the page leaves out the link to {file}, which is another file")
            return None
        name = Path(file).stem
        if not place.startswith(("figure-", "table-")):
            chapter = anchor_of(name, name in CHAPTERS) if file else self.anchor
            place = f"{chapter}-{_slug(place)}".removesuffix("-")
            name = name or self.notebook.name
        self.links[place] = name
        return f"#{place}"

    def _picture(self, tag: re.Match[str]) -> str:
        """A picture beside the notebook, or attached to the cell, is embedded. One on the web becomes a link."""
        attributes = {"alt": "", "src": "data:,"} | dict(re.findall(r'([\w-]+)="([^"]*)"', tag[0]))
        url = urlsplit(unescape(attributes["src"]))
        name = unquote(url.path)
        if url.netloc:
            self.warnings.append(f"the page needs no network, so it only links to the picture {url.geturl()}")
            return f'<a href="{attributes["src"]}">{attributes["alt"] or attributes["src"]}</a>'
        if url.scheme == "attachment":
            kind, content = next(iter(self.attachments[name].items()))
            attributes["src"] = escape(f"data:{kind};base64,{content}")
        elif url.scheme != "data":
            content = b64encode((self.notebook.folder / name).read_bytes()).decode()
            attributes["src"] = f"data:{guess_type(name)[0] or 'image/png'};base64,{content}"
        attributes["class"] = "as-is"
        return "<img " + " ".join(f'{key}="{value}"' for key, value in attributes.items()) + ">"


def _in_prose(html: str, change: Callable[[str], str]) -> str:
    """The HTML with a change made to each piece of text outside tags and code."""
    pieces = _NOT_PROSE.split(html)
    pieces[::2] = map(change, pieces[::2])
    return "".join(pieces)


def _slug(words: str) -> str:
    return "-".join(re.findall(r"\w+", re.sub("['’]", "", words.lower())))


def anchor_of(name: str, ours: bool) -> str:
    """The anchor of a chapter: 03_one_battle has one-battle. A reader's notebook keeps its whole name."""
    if ours:
        return name.partition("_")[2].replace("_", "-")
    return "your_" + re.sub(r"\W", lambda mark: f".{ord(mark[0]):x}", name)
