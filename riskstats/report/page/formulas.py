"""Mathematics: finding it in text as Jupyter does, and drawing it as inline SVG, which needs no fonts or scripts."""

import re
from functools import lru_cache
from html import escape
from xml.etree import ElementTree

FONT_SIZE = 24
ENLARGED = 1.06  # so that a formula's letters look as large as the text's

# A match without the group `formula` is something in which a dollar sign starts no formula.
FORMULA = re.compile(
    r"""
      ^[ >]* (?P<fence> `{3,}(?![^\n]*`) | ~{3,} ) .*? (?: ^[ >]* (?P=fence) | \Z )
    | (?P<ticks> `+ ) (?: (?!\n\n). )+? (?P=ticks)
    | <!-- .*? -->
    | (?P<formula>
          \$\$ .+? \$\$
        | \\\\\[ .+? \\\\\]
        | \\\\\( .+? \\\\\)
        | \\begin\{ (?P<environment> [a-zA-Z]+\*? ) \} .*? \\end\{ (?P=environment) \}
        | \\(?:eq)?ref\{ [^{}]* \}
        | \$ (?! \d (?: [^$\\] | \\\$ )* (?: \$\d | \s\$\S ) )  # but not a price, as in $5 and $10
             (?: \\. | (?!\n\s*\n) [^$\\] )+ \$
      )
    | \\[$`]
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)

_GROUP = r"\{[^{}]*\}"
for _ in range(5):  # braces within braces
    _GROUP = rf"\{{(?:[^{{}}]|{_GROUP})*\}}"
_DEFINITION = re.compile(rf"\\(?:newcommand|def|DeclareMathOperator)\s*\{{?\\[a-zA-Z]+\}}?[^{{}}]*{_GROUP}")

_REWRITES = {  # what MathJax knows and our typesetter does not, in terms that it does
    r"(?<!\\)%.*": "",
    r"\\(?:renew|provide)command": r"\\newcommand",
    r"\\label\{.*?\}": "",
    r"\\tag\{(.*?)\}": r"\\qquad\\text{(\1)}",
    r"\\tag\*\{(.*?)\}": r"\\qquad\\text{\1}",
    r"\\begin\{eqnarray\*?\}": r"\\begin{array}{rcl}",
    r"\\begin\{(?:gather|gathered|multline)\*?\}": r"\\begin{array}{c}",
    r"\\end\{(?:eqnarray|gather|gathered|multline)\*?\}": r"\\end{array}",
    r"\{align\}": "{align*}",  # Jupyter numbers no lines
}


class Formulas:
    """Draws one chapter's formulas. They share their glyphs, and the commands and labels that earlier ones defined."""

    def __init__(self) -> None:
        self.glyphs: dict[str, str] = {}
        self._definitions = ""
        self._references: dict[str, str] = {}

    def html(self, formula: str) -> str:
        """A formula, given with its delimiters. Raises ValueError if it cannot be typeset."""
        is_inline = not formula.startswith(("$$", r"\\[", r"\begin"))
        tex = re.sub(r"\A(?:\$\$?|\\\\[(\[])|(?:(?<!\\)\$\$?|\\\\[)\]])\Z", "", formula)
        tex = self._with_references(tex)
        for pattern, replacement in _REWRITES.items():
            tex = re.sub(pattern, replacement, tex)
        self._definitions += "".join(_DEFINITION.findall(tex))
        tex = " ".join(_DEFINITION.sub("", tex).split())
        if not tex:
            return ""
        svg = self._inline_svg(_drawn(self._definitions + tex, is_inline), tex)
        return svg if is_inline else f'<span class="formula scroll" tabindex="0">{svg}</span>'

    def _with_references(self, tex: str) -> str:
        """Note the tag of each labelled line, and put the tags in place of the references to them."""
        for line in tex.split(r"\\"):
            label = re.search(r"\\label(\{.*?\})", line)
            tag = re.search(r"\\tag\{(.*?)\}", line)
            if label and tag:
                self._references[r"\ref" + label[1]] = rf"\text{{{tag[1]}}}"
                self._references[r"\eqref" + label[1]] = rf"\text{{({tag[1]})}}"
        for reference, text in self._references.items():
            tex = tex.replace(reference, text)
        return tex

    def _inline_svg(self, drawing: ElementTree.Element, tex: str) -> str:
        body = ""
        for element in drawing:
            text = ElementTree.tostring(element, encoding="unicode").replace('"black"', '"currentColor"')
            if element.tag == "symbol":
                self.glyphs.setdefault(element.attrib["id"], text)
            else:
                body += text
        box = drawing.attrib["viewBox"]
        _, top, width, height = (float(length) / FONT_SIZE * ENLARGED for length in box.split())
        style = f"--width:{width:.3f}em;height:{height:.3f}em;vertical-align:{-top - height:.3f}em"
        return f'<svg class="math" role="img" aria-label="{escape(tex)}" viewBox="{box}" style="{style}">{body}</svg>'


@lru_cache(maxsize=1_000)  # most formulas are a letter, and recur
def _drawn(tex: str, is_inline: bool) -> ElementTree.Element:
    from latex2mathml.converter import convert  # slow to load, and a rerun at a new size has no formulas
    from ziamath.zmath import Latex

    tex = re.sub(r"(\\text[a-z]*\{)([^{}]*)", _as_xml, tex)
    try:
        unknown = re.search(r"\\[a-zA-Z]+", convert(tex))  # ziamath would print it as it stands
        drawing: ElementTree.Element = Latex(tex, size=FONT_SIZE, inline=is_inline).svgxml()
    except Exception:  # many kinds, most of them without a message
        raise ValueError("the typesetter cannot read it") from None
    if unknown:
        raise ValueError(f"unknown TeX command {unknown[0]}")
    return drawing


def _as_xml(text_command: re.Match[str]) -> str:
    """latex2mathml copies the words of a \\text into XML as they are."""
    opening, words = text_command.groups()
    words = re.sub(r"(?<!\\)\$(.*?)\$", lambda formula: "}" + formula[1] + opening, escape(words, quote=False))
    return opening + re.sub(r"\\(?=[&%$#_])", "", words)
