"""The report's parameters. make, `riskstats report` and the notebooks all read them here.

This needs only the standard library, so make runs it before it installs anything.
"""

import os
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .inputs import checks
from .inputs.parsing import chances, whole_number
from .rules import Rules, as_rules

MAX_BATTLES = 1_000_000
MAX_QUANTILES = 15

CHAPTER_GROUPS = {  # our notebooks in the order of the page, each with its heading in the contents
    "01_overview": "The battle",
    "02_dice": "The battle",
    "03_one_battle": "The battle",
    "04_heatmaps": "The battle",
    "05_ribbons": "The battle",
    "06_strategy": "At the table",
    "07_continent": "At the table",
    "08_variants": "At the table",
    "09_conclusion": "",
    "10_methods": "Appendices",
    "11_claims": "Appendices",
}

HELP = {
    "size": "the grid reaches this many attackers and defenders (default: 25)",
    "max_attackers": "the grid's attackers (default: the size)",
    "max_defenders": "the grid's defenders (default: the size)",
    "fixed_attackers": "the attackers of the single battle and of one ribbon plot (default: 10)",
    "fixed_defenders": "the defenders of the single battle and of the other ribbon plot (default: 10)",
    "rules": "the rules of the first panel (default: classic)",
    "compare": "the rules of the second panel, or none (default: auto, draws beside classic and else classic)",
    "method": "exact or simulated (default: exact)",
    "samples": "simulated battles for each pair of armies (default: 300)",
    "seed": "the seed of the simulations (default: 1957)",
    "quantiles": "a heatmap for each (default: 1%,30%,50%,70%,99%)",
    "figure_format": "png, svg or pdf (default: png)",
    "dpi": "the resolution of the files in figures/ (default: 150)",
    "output_dir": "the folder for report.html, figures/ and data/ (default: build)",
    "notebooks": "a folder of your own notebooks, to add as chapters in the order of their names",
    "chapters": "only these of our chapters, by name or number, such as heatmaps,ribbons (default: all)",
}
DEFAULTS = {  # as our notebooks write them
    "size": 25,
    "max_attackers": None,
    "max_defenders": None,
    "fixed_attackers": 10,
    "fixed_defenders": 10,
    "rules": "classic",
    "compare": "auto",
    "method": "exact",
    "samples": 300,
    "seed": 1957,
    "quantiles": "1%,30%,50%,70%,99%",
    "figure_format": "png",
    "dpi": 150,
}
CHAPTER_PARAMETERS = [*DEFAULTS, "output_dir"]  # a notebook may declare these


@dataclass(frozen=True)
class Parameters:
    size: int
    max_attackers: int
    max_defenders: int
    fixed_attackers: int
    fixed_defenders: int
    rules: Rules
    compare: Rules | None
    method: str
    samples: int
    seed: int
    quantiles: tuple[float, ...]
    figure_format: str
    dpi: int
    output_dir: Path | None
    notebooks: Path | None
    chapters: tuple[str, ...] | None  # None is all of them
    given: Mapping[str, Any] = field(compare=False)  # what these were read from

    @property
    def rule_sets(self) -> list[Rules]:
        """One for each panel."""
        return [self.rules] if self.compare is None else [self.rules, self.compare]

    def ribbon_grid(self, fixed: str) -> tuple[int, int]:
        """The grid that holds a ribbon. If simulated it is the heatmaps', where it can be, so that they agree."""
        least = (self.max_attackers, self.max_defenders) if self.method == "simulated" else (1, 1)
        if fixed == "defenders":
            return self.max_attackers, max(self.fixed_defenders, least[1])
        return max(self.fixed_attackers, least[0]), self.max_defenders

    def plain(self) -> dict[str, Any]:
        """The values as JSON takes them, without the folders, the chapters, and the size that the sides repeat."""
        values = {name: getattr(self, name) for name in DEFAULTS if name != "size"}
        return values | {
            "rules": str(self.rules),
            "compare": str(self.compare or "none"),
            "quantiles": list(self.quantiles),
        }

    def for_notebooks(self) -> dict[str, Any]:
        """The values that a notebook is given, if it declares them."""
        return {"size": self.size} | self.plain()


def as_flag(name: str) -> str:
    return "--out" if name == "output_dir" else "--" + name.replace("_", "-")


def as_variable(name: str) -> str:
    return "OUT" if name == "output_dir" else name.upper()


def read(given: Mapping[str, Any], spell: Callable[[str], str] = str) -> Parameters:
    """Check the given parameters and fill in the rest. Errors name a parameter as `spell` writes it."""
    for name in given:
        if name not in HELP:
            raise ValueError(f"unknown parameter {checks.quote(name)}; {checks.suggestion(name, HELP)}")

    values: dict[str, Any] = (
        {"chapters": "all"} | DEFAULTS | {name: value for name, value in given.items() if value is not None}
    )

    def whole(name: str, low: int = 1, high: int = checks.MAX_ARMIES) -> int:
        number = whole_number(spell(name), values["size"] if values[name] is None else values[name])
        return checks.whole(spell(name), number, low, high)

    def choice(name: str, *options: str) -> str:
        word = str(values[name]).strip().lower()
        if word not in options:
            raise ValueError(f"{spell(name)} must be one of {', '.join(options)}, not {checks.quote(given[name])}")
        return word

    size = whole("size")
    rules = _rules(spell("rules"), values["rules"])
    parameters = Parameters(
        size=size,
        max_attackers=whole("max_attackers"),
        max_defenders=whole("max_defenders"),
        fixed_attackers=whole("fixed_attackers"),
        fixed_defenders=whole("fixed_defenders"),
        rules=rules,
        compare=_second_rules(spell("compare"), given.get("compare", "auto"), rules),
        method=choice("method", "exact", "simulated"),
        samples=whole("samples", high=10**10),
        seed=whole("seed", 0, 2**63 - 1),
        quantiles=_quantiles(spell("quantiles"), values["quantiles"]),
        figure_format=choice("figure_format", "png", "svg", "pdf"),
        dpi=whole("dpi", 30, 1_200),
        output_dir=_folder(spell("output_dir"), given.get("output_dir")),
        notebooks=_folder(spell("notebooks"), given.get("notebooks")),
        chapters=_chapters(spell("chapters"), values["chapters"]),
        given=given,
    )
    if parameters.chapters == () and not parameters.notebooks:
        raise ValueError(f"{spell('chapters')} may be none only beside {spell('notebooks')}")
    if parameters.notebooks and not notebooks_in(parameters.notebooks):
        raise ValueError(
            f"{spell('notebooks')} must name a folder with .ipynb files, not {str(parameters.notebooks)!r}"
        )

    def check_battles(attackers: str, defenders: str, limit: int) -> None:
        rows = getattr(parameters, attackers)
        columns = getattr(parameters, defenders)
        if rows * columns > limit:
            raise ValueError(
                f"{as_typed(attackers)} x {as_typed(defenders)} is {rows:,} x {columns:,} = {rows * columns:,} "
                f"battles; the report's limit is {limit:,}"
            )

    def as_typed(name: str) -> str:
        is_the_size = name.startswith("max_") and given.get(name) is None
        return spell("size" if is_the_size else name)

    check_battles("max_attackers", "max_defenders", MAX_BATTLES)
    check_battles("max_attackers", "fixed_defenders", checks.MAX_GRID)
    check_battles("fixed_attackers", "max_defenders", checks.MAX_GRID)
    return parameters


def _rules(name: str, value: Any) -> Rules:
    try:
        return as_rules(value)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name}: {error}") from None


def _second_rules(name: str, value: Any, first: Rules) -> Rules | None:
    word = str(value).strip().lower()
    if word == "none":
        return None
    if word == "auto":
        return as_rules("draws" if first == Rules() else "classic")
    second = _rules(name, value)
    return None if second == first else second


def _quantiles(name: str, value: Any) -> tuple[float, ...]:
    levels = checks.quantile_columns(chances(name, value), name).values()
    if len(levels) > MAX_QUANTILES:
        raise ValueError(f"{name} may list up to {MAX_QUANTILES} chances, not {len(levels)}")
    return tuple(sorted(levels))


def notebooks_in(folder: Path) -> list[Path]:
    """A folder's notebooks in the order of their names, whatever their letter case. Hidden files are left out."""
    paths = folder.iterdir() if os.path.isdir(folder) else ()  # noqa: PTH112 (Path's raises on a name that is too long)
    visible = [path for path in paths if not path.name.startswith(".")]
    found = [path for path in visible if path.suffix.lower() == ".ipynb" and path.is_file()]
    return sorted(found, key=lambda path: (path.name.casefold(), path.name))


def _chapters(name: str, value: Any) -> tuple[str, ...] | None:
    """Our notebooks' names from "heatmaps, ribbons", "4 5", "3-5", "One battle" or "notebooks/04_heatmaps.ipynb"."""
    text = ",".join(map(str, value)) if checks.is_list(value) else str(value)
    text = re.sub(r"one[ -]?battle", "one_battle", text.strip().lower())
    if text == "all":
        return None
    if text == "none":
        return ()
    text = re.sub(r"\b(\d\d?) *[-–] *(\d\d?)\b", _numbers_between, text)
    spellings = {}
    for chapter in CHAPTER_GROUPS:
        number, _, title = chapter.partition("_")
        singular = title.removesuffix("s")
        for spelling in (chapter, number, number.lstrip("0"), singular, singular + "s"):
            spellings[spelling] = chapter
    chosen = set()
    for word in re.findall(r"[^\s,;+]+", text) or [text]:
        spelling = Path(word).name.removesuffix(".ipynb")
        if spelling not in spellings:
            known = ", ".join(chapter.lstrip("0").replace("_", " ", 1) for chapter in CHAPTER_GROUPS)
            raise ValueError(f"{name} has no chapter {checks.quote(word)}; choose by number or name from {known}")
        chosen.add(spellings[spelling])
    return tuple(chapter for chapter in CHAPTER_GROUPS if chapter in chosen)


def _numbers_between(ends: re.Match[str]) -> str:
    first, last = sorted(map(int, ends.groups()))
    return ",".join(map(str, range(first, last + 1)))


def _folder(name: str, value: Any) -> Path | None:
    if value is None:
        return None
    is_name = isinstance(value, str | int | os.PathLike) and not isinstance(value, bool)  # papermill makes 2024 an int
    if not is_name or not str(value).strip():
        raise ValueError(f"{name} must name a folder, not {checks.quote(value)}")
    folder = Path(os.path.expanduser(str(value)))  # noqa: PTH111 (Path's raises on an unknown ~user)
    for part in (folder, *folder.parents):
        if os.path.isfile(part):  # noqa: PTH113 (Path's raises on a name that is too long)
            raise ValueError(f"{name} must name a folder, but {str(part)!r} is a file")
    return folder


if __name__ == "__main__":  # make names the variables that it was given, and puts their values in the environment
    try:
        names = [name for name in HELP if as_variable(name) in sys.argv[1:]]
        read({name: os.environ[f"RISKSTATS_{as_variable(name)}"] for name in names}, as_variable)
    except (TypeError, ValueError) as problem:
        print(f"riskstats: {problem}", file=sys.stderr)
        sys.exit(2)
