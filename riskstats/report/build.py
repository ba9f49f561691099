"""A build from start to finish."""

import platform
import re
import signal
import sys
import time
from collections.abc import Generator
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from typing import Any

from .. import __version__
from ..parameters import Parameters
from ..simulator.many import check_work
from . import folder, kernels, page
from .notebooks import Notebook, gather
from .page.blocks import Part, part_of
from .store import Store

LIBRARIES = ("numpy", "pandas", "matplotlib", "seaborn", "scipy", "sympy", "papermill", "ziamath")
SLOW = ("04_heatmaps", "06_strategy", "08_methods")
UNCHANGED = "Any earlier outputs are unchanged."


def build(parameters: Parameters) -> None:
    """Write report.html, figures/ and data/ into the output folder, or fail and leave it as it was."""
    out, started = Path(parameters.output_dir or ".").absolute(), time.monotonic()
    _check_simulations(parameters)
    versions = {"riskstats": __version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in LIBRARIES}
    try:
        with kernels.handling_signals(signal.default_int_handler), folder.workspace(out) as new:
            notebooks = gather(parameters.notebooks, parameters.chapters)
            files = {notebook: new / f".{index}" for index, notebook in enumerate(notebooks)}
            parts: dict[Notebook, Part] = {}
            with closing(_parts(files, parameters, Store(out))) as finished:
                for notebook, parts[notebook], kept in finished:
                    how = "kept from an earlier build" if kept else f"ran ({time.monotonic() - started:.0f} s)"
                    print(f"[{len(parts)}/{len(notebooks)}] {notebook.name}: {how}", flush=True)
            for notebook in notebooks:
                folder.merge(files[notebook], new, f"{notebook.name}.ipynb")
            html = page.render([parts[notebook] for notebook in notebooks], parameters, versions, new)
            if parameters.chapters is not None:
                html = _without_dead_links(html)
            (new / folder.PAGE).write_text(html, encoding="utf-8", newline="\n")
            with kernels.handling_signals(signal.SIG_IGN):
                aside = folder.publish(new, out, {"parameters": parameters.plain(), "versions": versions})
    except KeyboardInterrupt:
        print(f"Interrupted. {UNCHANGED}", file=sys.stderr)
        raise
    except (BrokenPipeError, folder.HalfPublished):
        raise
    except OSError as error:
        cause = f"cannot write to {out}: {error.strerror}" if error.strerror else error
        raise OSError(f"{cause}\n{UNCHANGED}") from None
    for path in aside:
        print(f"A file that no build had made was in the way, and is now {path}")
    print(f"Wrote figures/, data/ and {out / folder.PAGE}")


def _parts(
    files: dict[Notebook, Path], p: Parameters, store: Store
) -> Generator[tuple[Notebook, Part, bool], None, None]:
    """Each notebook's part of the page, and whether it was kept. Each writes into a folder of its own."""
    given = {notebook: notebook.declared({"size": p.size} | p.plain()) for notebook in files}
    keys = {notebook: store.key(notebook, given[notebook]) for notebook in files if notebook.ours}
    jobs: list[tuple[Notebook, dict[str, Any]]] = []
    for notebook, place in files.items():
        if notebook.ours and (part := store.take(keys[notebook], place)):
            yield notebook, part, True
            continue
        for name in folder.SUBFOLDERS:
            (place / name).mkdir(parents=True)
        jobs.append((notebook, given[notebook] | notebook.declared({"output_dir": str(place)})))
    jobs.sort(key=lambda job: job[0].name not in SLOW)  # so that no core waits for one of these at the end
    with closing(kernels.run_all(jobs)) as results:
        for notebook, cells in results:
            part = part_of(notebook, cells, given[notebook])
            if notebook.ours:
                store.keep(keys[notebook], part, files[notebook])
            yield notebook, part, False


def _without_dead_links(html: str) -> str:
    """The page with plain text in place of each link into a chapter that was left out."""
    places = set(re.findall(r' id="([^"]+)"', html))
    return re.sub(r'(?s)<a href="#([^"]+)">(.*?)</a>', lambda link: link[0] if link[1] in places else link[2], html)


def _check_simulations(p: Parameters) -> None:
    """Refuse now what a chapter would refuse later."""
    grids = [p.ribbon_grid("attackers"), p.ribbon_grid("defenders")] if p.method == "simulated" else []
    for rules in p.rule_sets:
        check_work([p.fixed_attackers], [p.fixed_defenders], p.samples, rules)
        for rows, columns in grids:
            check_work(range(1, rows + 1), range(1, columns + 1), p.samples, rules)
