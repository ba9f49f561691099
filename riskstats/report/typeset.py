"""Markdown to HTML, with mathematics as inline SVG so that the page needs no fonts and no scripts."""

import re
from html import escape
from typing import Any
from xml.etree import ElementTree

import mistune
from latex2mathml.converter import convert
from ziamath.zmath import Latex

FONT_SIZE = 24


class Typesetter(mistune.HTMLRenderer):
    """Renders one page. It collects the headings, and the glyphs that the formulas share."""

    def __init__(self) -> None:
        super().__init__(escape=True)
        self.headings: list[dict[str, Any]] = []
        self.chapter = ""  # the anchor of the chapter being rendered
        self._glyphs: dict[str, str] = {}
        self._markdown = mistune.create_markdown(renderer=self, plugins=["table", "math"])

    def html(self, markdown: str) -> str:
        text = str(self._markdown(re.sub(r"(?<=[0-9])\s+v\s+(?=[0-9])", " v ", markdown)))
        return text.replace("<table>", '<div class="scroll" tabindex="0"><table class="prose">').replace(
            "</table>", "</table></div>"
        )

    def phrase(self, markdown: str) -> str:
        """HTML for a caption, without a paragraph around it."""
        return self.html(markdown).strip().removeprefix("<p>").removesuffix("</p>")

    def glyphs(self) -> str:
        return f'<svg class="glyphs" aria-hidden="true">{"".join(self._glyphs.values())}</svg>'

    def text(self, text: str) -> str:
        """Curly quotes, and no line break inside a battle such as 10 v 10."""
        text = re.sub(r'"([^"]*)"', r"“\1”", text.replace("'", "’"))
        return super().text(re.sub(r"(?<=[0-9]) v (?=[0-9])", "\N{NO-BREAK SPACE}v\N{NO-BREAK SPACE}", text))

    def heading(self, text: str, level: int, **attrs: Any) -> str:
        words = "-".join(re.findall(r"[a-z0-9]+", re.sub(r"<.*?>|&\w+;|’", "", text).lower()))
        anchor = self.chapter if level == 1 else f"{self.chapter}-{words}"
        self.headings.append({"level": level, "anchor": anchor, "html": text})
        return f'<h{level + 1} id="{anchor}">{text}</h{level + 1}>\n'

    def link(self, text: str, url: str, title: str | None = None) -> str:
        """A link to a notebook, or to a heading in one, leads to that place in the page."""
        notebook, _, heading = url.partition("#")
        if notebook.endswith(".ipynb"):
            url = f"#{anchor_of(notebook)}" + (f"-{heading.lower()}" if heading else "")
        return super().link(text, url, title)

    def inline_math(self, tex: str) -> str:
        return self._formula(tex, inline=True)

    def block_math(self, tex: str) -> str:
        return f'<div class="formula scroll" tabindex="0">{self._formula(tex, inline=False)}</div>\n'

    def _formula(self, tex: str, inline: bool) -> str:
        tex = " ".join(tex.split())
        if unknown := re.search(r"\\[a-zA-Z]+", convert(tex)):  # ziamath would print it as it stands
            raise ValueError(f"unknown TeX command {unknown[0]} in {tex}")
        svg = Latex(tex, size=FONT_SIZE, inline=inline).svgxml()
        body = ""
        for element in svg:
            text = ElementTree.tostring(element, encoding="unicode").replace('"black"', '"currentColor"')
            if element.tag == "symbol":
                self._glyphs.setdefault(element.attrib["id"], text)
            else:
                body += text
        _, top, width, height = (float(n) / FONT_SIZE * 1.06 for n in svg.attrib["viewBox"].split())
        style = f"width:{width:.3f}em;height:{height:.3f}em;vertical-align:{-top - height:.3f}em"
        return (
            f'<svg class="math" role="img" aria-label="{escape(tex)}" viewBox="{svg.attrib["viewBox"]}" '
            f'style="{style}">{body}</svg>'
        )


def anchor_of(notebook: str) -> str:
    """The anchor of a chapter: 03_one_battle.ipynb has one-battle."""
    return notebook.removesuffix(".ipynb").partition("_")[2].replace("_", "-")
