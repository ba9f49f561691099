"""The font of the page's formulas. Without one made for mathematics, a browser stretches no bracket."""

import re
from base64 import b64encode
from html import unescape
from importlib.metadata import distribution
from io import BytesIO
from unicodedata import normalize

from fontTools.subset import Options, Subsetter
from fontTools.ttLib import TTFont

FONT = "ziamath/fonts/STIXTwoMath-Regular.ttf"  # under the Open Font License; all that we use of that package
ITALICS = [*range(0x1D434, 0x1D468), 0x210E, 0x1D6A4, 0x1D6A5, *range(0x1D6E2, 0x1D71C)]  # Latin and Greek


def with_math_font(page: str) -> str:
    """The page, with as much of the font in its head as its formulas need."""
    formulas = "".join(re.findall(r"(?s)<math\b.*?</math>", page))
    if not formulas:
        return page
    written = unescape(re.sub(r"<[^>]*>", "", formulas))
    # A browser turns a variable's letter into its italic form, and draws a root's sign itself.
    italics = "".join(italic for italic in map(chr, ITALICS) if normalize("NFKC", italic) in normalize("NFKC", written))
    address = f"data:font/woff;base64,{b64encode(_subset(written + italics + '√')).decode()}"
    return page.replace(
        "</head>", f"<style>@font-face {{ font-family: Formulas; src: url({address}); }}</style>\n</head>", 1
    )


def _subset(signs: str) -> bytes:
    with TTFont(str(distribution("ziamath").locate_file(FONT)), recalcTimestamp=False) as font:
        options = Options(name_IDs=["*"], hinting=False)  # the names hold its license
        options.layout_features = ["ssty", "dtls", "flac"]  # the forms for indexes, and for letters under accents
        subsetter = Subsetter(options)
        subsetter.populate(text=signs)
        subsetter.subset(font)
        font.flavor = "woff"
        file = BytesIO()
        font.save(file)
    return file.getvalue()
