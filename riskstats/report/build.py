"""A build from start to finish."""

import platform
import re
import shlex
import signal
import sys
import time
from collections.abc import Collection, Generator, Iterable
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .. import __version__
from ..parameters import Parameters, notebooks_in
from ..simulator.many import checked_samples
from . import folder, kernels
from .notebooks import CHAPTERS, FOLDER, Notebook, gather
from .saved import with_saved_values
from .store import Store

if TYPE_CHECKING:
    from .page.blocks import Part

LIBRARIES = ("numpy", "pandas", "matplotlib", "seaborn", "scipy", "sympy", "papermill", "math-core")
SLOW = ("02_dice", "03_one_battle", "04_heatmaps", "06_strategy", "10_methods")
LINK = re.compile(r'(?s)<a\b[^>]*? href="#([^"]+)"[^>]*>(.*?)</a>')
UNCHANGED = "Any earlier outputs are unchanged."


def build(parameters: Parameters) -> None:
    """Write report.html, figures/ and data/ into the output folder, or fail and leave it as it was."""
    out = Path(parameters.output_dir or ".").absolute()
    notebooks = gather(parameters.notebooks, parameters.chapters)
    parameters = with_saved_values(parameters, [notebook for notebook in notebooks if notebook.ours])
    _check_simulations(parameters)
    versions = {"riskstats": __version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in LIBRARIES}
    try:
        with kernels.handling_signals(signal.default_int_handler), folder.workspace(out) as new:
            parts = _chapters(notebooks, parameters, Store(out), new)
            from .page import render

            html = _without_dead_links(render(parts, parameters, versions, new), parts, parameters.chapters)
            (new / folder.PAGE).write_text(html, encoding="utf-8", newline="\n")
            with kernels.handling_signals(signal.SIG_IGN):
                changes = folder.publish(new, out, {"parameters": parameters.plain(), "versions": versions})
    except KeyboardInterrupt:
        print(f"Interrupted. {UNCHANGED}", file=sys.stderr)
        raise
    except (BrokenPipeError, folder.HalfPublished):
        raise
    except OSError as error:
        cause = f"cannot write to {out}: {error.strerror}" if error.strerror else error
        raise OSError(f"{cause}\n{UNCHANGED}") from None
    for path in changes.set_aside:
        print(f"A file that no build had made was in the way, and is now {path}")
    if changes.removed:
        print(f"Removed the last build's files that this one does not make: {len(changes.removed)}")
    others = [path.name for path in notebooks_in(FOLDER) if path.stem not in CHAPTERS]
    if others and not parameters.notebooks:
        print(f"To add {', '.join(others)}: make report NOTEBOOKS={shlex.quote(str(FOLDER))}")
    print(f"Wrote figures/, data/ and {out / folder.PAGE}")


def _chapters(notebooks: list[Notebook], parameters: Parameters, store: Store, new: Path) -> list["Part"]:
    """The parts of the page, in order. Their files are written into `new`."""
    values = {notebook: with_saved_values(parameters, [notebook]).for_notebooks() for notebook in notebooks}
    folders = {notebook: new / f".{index}" for index, notebook in enumerate(notebooks)}
    parts = {}
    with closing(_take_or_run(values, folders, store)) as finished:
        for notebook, how in finished:
            from .page.blocks import part_of  # slow to load, so it waits until the kernels are at work

            parts[notebook] = part_of(notebook, notebook.cells, values[notebook])
            print(f"[{len(parts)}/{len(notebooks)}] {notebook.name}: {how}", flush=True)
            _warn(parts[notebook]["warnings"])
    for notebook, files in folders.items():
        if notebook.ours:  # a reader's other files may not be meant for the page
            parts[notebook]["saved"] = sorted(path.stem for path in files.glob("data/*.csv"))
        folder.merge(files, new, f"{notebook.name}.ipynb")
    return [parts[notebook] for notebook in notebooks]


def _take_or_run(
    values: dict[Notebook, dict[str, Any]], folders: dict[Notebook, Path], store: Store
) -> Generator[tuple[Notebook, str], None, None]:
    """Give each notebook its outputs, from the store or by running it, and say which. Its files go into its folder."""
    started = time.monotonic()
    keys = {notebook: store.key(notebook, notebook.declared(values[notebook])) for notebook in folders}
    kept = []
    jobs = {}
    for notebook in sorted(folders, key=lambda notebook: notebook.name not in SLOW):  # so that no core waits at the end
        if notebook.ours and (outputs := store.take(keys[notebook], folders[notebook])):
            notebook.set_outputs(outputs)
            kept.append(notebook)
            continue
        for name in folder.SUBFOLDERS:
            (folders[notebook] / name).mkdir(parents=True)
        jobs[notebook] = notebook.declared(values[notebook] | {"output_dir": str(folders[notebook])})
    with kernels.running(jobs) as results:
        for notebook in kept:
            yield notebook, "kept from an earlier build"
        for notebook, executed in results:
            _warn(executed.warnings)
            notebook.set_outputs(executed.outputs)
            if notebook.ours:
                store.keep(keys[notebook], executed, folders[notebook])
            yield notebook, f"ran ({time.monotonic() - started:.0f} s)"


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        print(f"riskstats: {warning}", file=sys.stderr)


def _without_dead_links(html: str, parts: list["Part"], chosen: Collection[str] | None) -> str:
    """The page with plain text for each link that lands nowhere, and a warning unless its chapter was not chosen."""
    places = set(re.findall(r'(?: id|<a name)="([^"]+)"', html))
    dead = {place for place, _ in LINK.findall(html)} - places
    left_out = set() if chosen is None else {*CHAPTERS, ""} - set(chosen)  # "" is a link that names no notebook
    for place in sorted(dead):
        sources = {f"{part['name']}.ipynb": part["links"][place] for part in parts if place in part["links"]}
        for source, target in (sources or {folder.PAGE: ""}).items():
            if target not in left_out:
                _warn([f"{source} links to #{place}, which the page lacks; was a heading or a name changed?"])
    return LINK.sub(lambda link: link[2] if link[1] in dead else link[0], html)


def _check_simulations(parameters: Parameters) -> None:
    """Refuse now what a chapter would refuse later."""
    chosen = CHAPTERS if parameters.chapters is None else parameters.chapters
    grids = []
    if parameters.method == "simulated" and "04_heatmaps" in chosen:
        grids += [(parameters.max_attackers, parameters.max_defenders)]
    if parameters.method == "simulated" and "05_ribbons" in chosen:
        grids += [parameters.ribbon_grid("attackers"), parameters.ribbon_grid("defenders")]
    for rules in parameters.rule_sets:
        if "03_one_battle" in chosen:
            checked_samples([parameters.fixed_attackers], [parameters.fixed_defenders], parameters.samples, rules)
        for rows, columns in grids:
            checked_samples(range(1, rows + 1), range(1, columns + 1), parameters.samples, rules)
