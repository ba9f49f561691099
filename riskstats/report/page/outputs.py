"""One output of a cell as a block of the page."""

import re
from base64 import b64encode
from typing import Any

from .typeset import Typesetter

Block = dict[str, Any]
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")


def block_of(output: Any, typesetter: Typesetter) -> Block | None:
    if output.output_type == "error":
        return _text(f"{output.ename}: {output.evalue}")
    if output.output_type == "stream":
        if output.name == "stdout":
            return _text(output.text)
        if output.text.strip() and not typesetter.notebook.ours:  # ours write there only their progress
            typesetter.warnings.append(f"the page leaves out what went to stderr: {output.text[:160]}")
        return None
    data = output.data
    if "riskstats" in output.metadata:
        return _published(output.metadata["riskstats"], data, typesetter)
    if "text/markdown" in data:
        return {"kind": "html", "html": typesetter.html(data["text/markdown"])}
    for kind in PICTURES:
        if kind in data:
            return _picture(kind, data[kind], output.metadata.get(kind, {}))
    if "text/html" in data:
        return {"kind": "html", "html": typesetter.html_output(data["text/html"])}
    if "text/latex" in data:
        return {"kind": "html", "html": typesetter.latex_output(data["text/latex"])}
    for kind in sorted(data.keys() - {"text/plain"}):
        typesetter.warnings.append(f"the page cannot show {kind}")
    return _text(data.get("text/plain", ""))


def _published(block: Block, data: Any, typesetter: Typesetter) -> Block | None:
    """What a Chapter shows. The captions that it repeats for Jupyter have an empty block."""
    if not block:
        return None
    return block | {"html": data.get("text/html", ""), "caption": typesetter.phrase(block["caption"])}


def _picture(kind: str, content: str, looks: Any) -> Block:
    encoded = b64encode(content.encode()).decode() if "svg" in kind else "".join(content.split())
    address = f"data:{kind};base64,{encoded}"
    return {"kind": "image", "address": address, "alt": looks.get("alt"), "width": looks.get("width")}


def _text(text: str) -> Block | None:
    """Text as a terminal would leave it, without its colors and without the lines that were overwritten."""
    text = re.sub(r"\x1b\[[0-9;]*[a-zA-Z]", "", text)
    text = re.sub(r"(?m)^.*\r(?=[^\r\n])", "", text)
    return {"kind": "text", "text": text} if text else None
