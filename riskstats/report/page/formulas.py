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
_DEFINITION = re.compile(rf"\\(?:newcommand|def)\s*\{{?\\[a-zA-Z]+\}}?[^{{}}]*{_GROUP}")

_REWRITES = {  # what MathJax knows and our typesetter does not, in terms that it does
    r"(?<!\\)%.*": "",
    r"\\(?:renew|provide)command": r"\\newcommand",
    r"\\DeclareMathOperator(\*?)\{?(\\\w+)\}?(\{.*?\})": r"\\newcommand{\2}{\\operatorname\1\3}",
    r"\\\\\[[\d. -]+[a-z]{2}\]": r"\\\\",  # rows are evenly spaced
    r"\\bmod(?![a-zA-Z])": r"\\;\\mathrm{mod}\\;",
    r"\\not\s*=": r"\\neq ",
    r"\\perp\s*(\\!\s*)+\\perp(?![a-zA-Z])": "\N{DOUBLE UP TACK}",
    r"\\label\{.*?\}": "",
    r"\\tag\{(.*?)\}": r"\\qquad\\text{(\1)}",
    r"\\tag\*\{(.*?)\}": r"\\qquad\\text{\1}",
    r"\\begin\{eqnarray\*?\}": r"\\begin{array}{rcl}",
    r"\\begin\{(?:gather|gathered|multline)\*?\}": r"\\begin{array}{c}",
    r"\\end\{(?:eqnarray|gather|gathered|multline)\*?\}": r"\\end{array}",
    r"\{align\}": "{align*}",  # Jupyter numbers no lines
}
_MENDS = {  # MathML that ziamath would garble, in terms that it draws
    "<mtable>": '<mtable columnspacing="1em">',
    "THINSPACE": "\N{THIN SPACE}",
    '<mn mathvariant="double-struck">1<': "<mn>\N{MATHEMATICAL DOUBLE-STRUCK DIGIT ONE}<",
    r"<mn( mathvariant=.*?)</mn>": r"<mtext\1</mtext>",
    "<mo (?=movablelimits)": '<mo rspace="0.2em" ',
    "<mi>\N{DOUBLE UP TACK}</mi>": '<mo lspace="0.28em" rspace="0.28em">\N{DOUBLE UP TACK}</mo>',
}
_UNDRAWABLE = {  # and what it has no terms for
    r"\\[a-zA-Z]+|\\.": "unknown TeX command {}",
    r"<mtable[^>]*solid": "an array's lines cannot be drawn",
    r"&#x029F8;": r"\not cannot strike out this sign",
    r'(<mspace width="negative\w+" />){3}': "signs cannot overlap",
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
    from ziamath.tex import tex2mml  # slow to load, and a rerun at a new size has no formulas
    from ziamath.zmath import Math

    tex = re.sub(r"(\\text[a-z]*\{)([^{}]*)", _as_xml, tex)
    tex = re.sub(r"(\\operatorname\*?\{\w+)\\[,:; ]", r"\1THINSPACE", tex)  # a name may hold only letters
    try:
        mathml = tex2mml(tex, is_inline)
        for pattern, replacement in _MENDS.items():
            mathml = re.sub(pattern, replacement, mathml)
        drawing: ElementTree.Element = Math(mathml, FONT_SIZE).svgxml()
    except Exception:  # many kinds, most of them without a message
        raise ValueError("the typesetter cannot read it") from None
    for pattern, problem in _UNDRAWABLE.items():
        if found := re.search(pattern, mathml):
            raise ValueError(problem.format(found[0]))
    return drawing


def _as_xml(text_command: re.Match[str]) -> str:
    """latex2mathml copies the words of a \\text into XML as they are."""
    opening, words = text_command.groups()
    words = re.sub(r"(?<!\\)\$(.*?)\$", lambda formula: "}" + formula[1] + opening, escape(words, quote=False))
    return opening + re.sub(r"\\(?=[&%$#_])", "", words)
