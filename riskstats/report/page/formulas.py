"""Mathematics: finding it in text, and turning it into MathML, which browsers set without scripts."""

import re

from markdown_it import MarkdownIt
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Each finder knows code and HTML tags, but no other Markdown: a | or a + in a formula starts no table cell or list.
# They are two, since an environment that began a line would cut the $$ around it in half.
_NOT_FORMULAS = ["fence", "backticks", "escape", "html_inline"]
_DOLLARS = MarkdownIt("zero", {"html": True}).enable(_NOT_FORMULAS)
_DOLLARS.use(dollarmath_plugin, double_inline=True).disable("math_block")
_ENVIRONMENTS = MarkdownIt("zero").enable(_NOT_FORMULAS).use(amsmath_plugin)
_PRICE = re.compile(r"(?<![\w$\\])\$(?=\d(?:[^$\\]|\\\$)*(?:\$\d|\s\$\S))")  # as in: $5 and $10


def formula_pattern(text: str) -> str:
    """A regular expression for the formulas of this text, with their delimiters. Any indentation will do."""
    paragraphs = _DOLLARS.parse(_PRICE.sub("¤", text))
    tokens = [token for paragraph in paragraphs for token in paragraph.children or []] + _ENVIRONMENTS.parse(text)
    formulas = {token.markup + token.content + token.markup for token in tokens if token.tag == "math"}
    patterns = [r"\s+".join(map(re.escape, formula.split())) for formula in sorted(formulas, key=len, reverse=True)]
    return "|".join(patterns) or "(?!)"


class Formulas:
    """Sets one chapter's formulas. They share the commands, numbers and labels that earlier ones defined."""

    def __init__(self, anchor: str) -> None:
        self._converter = LatexToMathML(global_group=True, fancy_error=False, id_prefix=f"{anchor}-equation-")

    def html(self, formula: str) -> str:
        """A formula, given with its delimiters. Raises ValueError if it cannot be typeset."""
        is_displayed = formula.startswith(("$$", r"\begin"))
        tex = re.sub(r"(?s)\A(\$\$?)(.*)\1\Z", r"\2", formula)
        tex = re.sub(r"\\\\\[[\d. -]+[a-z]{2}\]", r"\\\\", tex)  # math-core would print the [4pt] of \\[4pt]
        try:
            mathml = self._converter.convert_with_global_state(tex, displaystyle=is_displayed)
        except LatexError as error:
            raise ValueError(str(error).partition(": ")[2].removesuffix(".")) from None
        if "(??)</a>" in mathml:
            raise ValueError("No earlier formula has this label")
        mathml = mathml.replace("\N{COMBINING LOW LINE}", "_")  # Chromium would set a short \overline too far left
        return f'<span class="formula scroll" tabindex="0">{mathml}</span>' if is_displayed else mathml
