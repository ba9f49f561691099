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


def sanitized(html: str, rewrite: Rewrite, is_output: bool) -> tuple[str, list[str]]:
    """Well-formed HTML, and the tags that were removed.

    An output may have style sheets, as a styled DataFrame does. They are confined to the outputs.
    """
    allowed = _TAGS | {"style"} if is_output else _TAGS
    clean = nh3.clean(
        html,
        tags=allowed,
        clean_content_tags={"script", "style", "iframe", "title"} - allowed,
        attributes={"*": set(_ATTRIBUTES.split())},
        attribute_filter=rewrite,
        url_schemes=_SCHEMES,
        link_rel=None,
    )
    clean = re.sub(r"(?s)(<style\b[^>]*>)(.*?)</style>", r"\1.output-html {\2}</style>", clean)
    used = {tag.lower() for tag in re.findall(r"(?s)<!--.*?-->|<([a-zA-Z]\w*)", html) if tag}
    return clean.replace("&nbsp;", "\N{NO-BREAK SPACE}"), sorted(used - allowed - _WRAPPERS)
