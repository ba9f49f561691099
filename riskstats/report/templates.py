"""Filling the Jinja templates of the page, the calculator and the live map."""

from pathlib import Path

import jinja2


def filled(template: Path, **values: object) -> str:
    """A template with these values, which are escaped unless it marks them safe. It may include files beside it."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(template.parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template(template.name).render(values)
