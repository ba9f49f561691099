"""Markdown to HTML, with mathematics as inline SVG so that the page needs no fonts and no scripts."""

import re
from base64 import b64encode
from collections.abc import Mapping
from html import escape, unescape
from itertools import chain, count
from mimetypes import guess_type
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import mistune

from ..notebooks import CHAPTERS

FONT_SIZE = 24
# Jupyter takes an environment such as align as mathematics, with no dollars around it.
BARE_MATH = re.compile(r"(?sm)```.*?```|\$\$.*?\$\$|^\\begin\{([a-z]+\*?)\}.*?\\end\{\1\}")


class Typesetter(mistune.HTMLRenderer):
    """Renders one chapter. It collects the headings, and the glyphs that the formulas share."""

    def __init__(self, anchor: str, folder: Path) -> None:
        super().__init__(escape=True)
        self.anchor, self.folder = anchor, folder
        self.headings: list[dict[str, Any]] = []
        self._taken: set[str] = set()
        self.glyphs: dict[str, str] = {}
        self.attachments: Mapping[str, Mapping[str, str]] = {}  # of the cell being rendered
        self._markdown = mistune.create_markdown(renderer=self, plugins=["table", "strikethrough", "math"])

    def html(self, markdown: str) -> str:
        markdown = re.sub(r"(?<=[0-9])\s+v\s+(?=[0-9])", " v ", markdown)
        markdown = re.sub(BARE_MATH, lambda found: found[0] if found[1] is None else f"$$\n{found[0]}\n$$", markdown)
        text = str(self._markdown(markdown))
        return text.replace("<table>", '<div class="scroll" tabindex="0"><table class="prose">').replace(
            "</table>", "</table></div>"
        )

    def phrase(self, markdown: str) -> str:
        """HTML for a caption, without a paragraph around it."""
        return self.html(markdown).strip().removeprefix("<p>").removesuffix("</p>")

    def text(self, text: str) -> str:
        """Curly quotes, and no line break inside a battle such as 10 v 10."""
        text = re.sub(r'"([^"]*)"', r"“\1”", text.replace("'", "’"))
        return super().text(re.sub(r"(?<=[0-9]) v (?=[0-9])", "\N{NO-BREAK SPACE}v\N{NO-BREAK SPACE}", text))

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        """The first heading of the top level is the chapter's title, and any later one a section."""
        level = max(level, 2) if self.headings else level
        anchor = self.anchor if level == 1 else self.new_anchor(text)
        self.headings.append({"level": level, "anchor": anchor, "html": re.sub(r"</?a\b.*?>", "", text)})
        return f'<h{min(level + 1, 6)} id="{anchor}">{text}</h{min(level + 1, 6)}>\n'

    def new_anchor(self, html: str) -> str:
        words = f"{self.anchor}-{_slug(unescape(re.sub(r'<.*?>', '', html)))}"
        anchor = next(each for each in chain([words], (f"{words}-{n}" for n in count(2))) if each not in self._taken)
        self._taken.add(anchor)
        return anchor

    def link(self, text: str, url: str, title: str | None = None) -> str:
        """A link to a notebook, or into one, leads to that place in the page. Other files do not travel with it."""
        if urlsplit(url).scheme:
            return super().link(text, url, title)
        file, _, place = unquote(url).partition("#")
        if file and not file.endswith(".ipynb"):
            return text
        name = Path(file).stem
        chapter = anchor_of(name, name in CHAPTERS) if file else self.anchor
        anchor = place if place.startswith(("figure-", "table-")) else f"{chapter}-{_slug(place)}".removesuffix("-")
        return f'<a href="#{escape(anchor)}">{text}</a>'

    def image(self, text: str, url: str, title: str | None = None) -> str:
        """A picture beside the notebook, or attached to the cell, is embedded. One on the web becomes a link."""
        scheme, name = urlsplit(url).scheme, unquote(url.removeprefix("attachment:"))
        if scheme == "attachment":
            url = "data:{};base64,{}".format(*next(iter(self.attachments[name].items())))
        elif not scheme:
            url = f"data:{guess_type(name)[0]};base64,{b64encode((self.folder / name).read_bytes()).decode()}"
        elif scheme != "data":
            return super().link(text or escape(url), url, title)
        return f'<img src="{escape(url)}" alt="{mistune.util.striptags(text)}">'

    def block_code(self, code: str, info: str | None = None) -> str:
        return f'<pre class="code">{escape(code.rstrip())}</pre>\n'

    def inline_math(self, tex: str) -> str:
        return self._formula(tex, inline=True)

    def block_math(self, tex: str) -> str:
        return f'<span class="formula scroll" tabindex="0">{self._formula(tex, inline=False)}</span>\n'

    def _formula(self, tex: str, inline: bool) -> str:
        from latex2mathml.converter import convert  # slow to load, and a rerun at a new size has no formulas
        from ziamath.zmath import Latex

        tex = " ".join(re.sub(r"(?<!\\)%.*", "", tex).split())
        if unknown := re.search(r"\\[a-zA-Z]+", convert(tex)):  # ziamath would print it as it stands
            raise ValueError(f"unknown TeX command {unknown[0]} in {tex}")
        svg = Latex(tex, size=FONT_SIZE, inline=inline).svgxml()
        body = ""
        for element in svg:
            text = ElementTree.tostring(element, encoding="unicode").replace('"black"', '"currentColor"')
            if element.tag == "symbol":
                self.glyphs.setdefault(element.attrib["id"], text)
            else:
                body += text
        _, top, width, height = (float(n) / FONT_SIZE * 1.06 for n in svg.attrib["viewBox"].split())
        style = f"--width:{width:.3f}em;height:{height:.3f}em;vertical-align:{-top - height:.3f}em"
        return (
            f'<svg class="math" role="img" aria-label="{escape(tex)}" viewBox="{svg.attrib["viewBox"]}" '
            f'style="{style}">{body}</svg>'
        )


def _slug(words: str) -> str:
    return "-".join(re.findall(r"\w+", re.sub("['’]", "", words.lower())))


def anchor_of(name: str, ours: bool) -> str:
    """The anchor of a chapter: 03_one_battle has one-battle. A reader's notebook keeps its whole name."""
    if ours:
        return name.partition("_")[2].replace("_", "-")
    return "your_" + re.sub(r"\W", lambda mark: f".{ord(mark[0]):x}", name)
