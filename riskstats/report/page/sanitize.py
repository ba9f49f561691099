"""What HTML a notebook may put on the page: all that only shows something, and nothing that runs or loads."""

import re
from collections.abc import Callable

import nh3

Rewrite = Callable[[str, str, str], str | None]  # from a tag, an attribute and its value, to the value to keep
_DRAWING = "svg g path rect circle ellipse line polyline polygon text tspan"
_TAGS = nh3.ALLOWED_TAGS | set(f"font big tfoot section label input audio video source {_DRAWING}".split())
_ATTRIBUTES = (
    "id name class style title lang dir href src alt width height align valign colspan rowspan scope start open "
    "color size controls type checked disabled value viewBox d x y x1 y1 x2 y2 cx cy r rx ry points transform fill "
    "stroke stroke-width opacity font-size text-anchor"
)
_SCHEMES = {"http", "https", "mailto", "data", "attachment"}
_WRAPPERS = {"html", "head", "body", "meta"}  # their loss is none
_NOT_TEXT = {"script", "style", "iframe", "title", "template", "noscript"}  # these go with their contents
_TAG = re.compile(r"""(?s)<!--.*?-->|</?([a-zA-Z][\w-]*)(?:[^<>"]|"[^"]*")*>""")
_PROSE_TAG = re.compile(r"<([a-zA-Z]+\s+([\w.]+)(?:\s[^<>=]*)?)>")  # as in: if a<b and c>d
_CSS_ATTRIBUTES = {"style", "fill", "stroke"}
_CSS_STATEMENT = re.compile(r"(?:\([^()]*\)|[^;{}])+")  # a semicolon within brackets is part of an address
_CSS_LOADS = re.compile(
    r"""(?ix) @import | image-set\( | \bsrc\(
    | url\( (?! \s* ["']? (?: data: | \# ) )
    | \\ [\w\s-]* \(  # an escape can spell any of these
    """
)


def sanitized(html: str, rewrite: Rewrite, is_output: bool) -> tuple[str, list[str]]:
    """Well-formed HTML, and what was removed from it: tags, and styles that would load a file.

    An output may have style sheets, as a styled DataFrame does. They are confined to the outputs.
    """
    allowed = _TAGS | {"style"} if is_output else _TAGS
    removed = {name.lower() for name in _TAG.findall(html) if name} - allowed - _WRAPPERS
    # nh3 would take an unknown tag that has a name from MathML or SVG, as in List<int>, with all that follows it.
    unknown = removed - _NOT_TEXT
    if not is_output:
        removed |= {words for words, second in _PROSE_TAG.findall(html) if second not in _ATTRIBUTES.split()}
    left_out = [f"<{tag}>" for tag in sorted(removed)]

    def offline(statement: re.Match[str]) -> str:
        if not _CSS_LOADS.search(statement[0]):
            return statement[0]
        left_out.append(f"the style {statement[0].strip()[:80]}, which loads another file")
        return ""

    def attribute_value(tag: str, attribute: str, value: str) -> str | None:
        if attribute in _CSS_ATTRIBUTES:
            return _CSS_STATEMENT.sub(offline, value)
        return rewrite(tag, attribute, value)

    def confined(sheet: re.Match[str]) -> str:
        return f"<style>.output-html {{{_CSS_STATEMENT.sub(offline, sheet[1])}}}</style>"

    clean = nh3.clean(
        _TAG.sub(lambda tag: "" if (tag[1] or "").lower() in unknown else tag[0], html),
        tags=allowed,
        clean_content_tags=_NOT_TEXT - allowed,
        attributes={"*": set(_ATTRIBUTES.split())},
        attribute_filter=attribute_value,
        url_schemes=_SCHEMES,
        link_rel=None,
    )
    clean = re.sub(r"(?s)<style\b[^>]*>(.*?)</style>", confined, clean)
    return clean.replace("&nbsp;", "\N{NO-BREAK SPACE}"), left_out
