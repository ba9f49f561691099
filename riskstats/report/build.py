"""A build from start to finish."""

import platform
import signal
import sys
from importlib.metadata import version
from pathlib import Path

from .. import __version__
from ..simulator.many import check_work
from . import folder, notebooks, page
from .._parameters import Parameters

LIBRARIES = ("numpy", "pandas", "matplotlib", "seaborn", "scipy", "sympy", "papermill", "ziamath")
UNCHANGED = "Any earlier outputs are unchanged."


def build(parameters: Parameters) -> None:
    """Write report.html, figures/ and data/ into the output folder, or fail and leave it as it was."""
    out = Path(parameters.output_dir or ".").absolute()
    _check_simulations(parameters)
    versions = {"riskstats": __version__, "python": platform.python_version()}
    versions |= {name: version(name) for name in LIBRARIES}
    try:
        with notebooks.handling_signals(signal.default_int_handler), folder.workspace(out) as new:
            print(f"Running {len(notebooks.CHAPTERS)} chapters", flush=True)
            chapters = notebooks.run_all(parameters.plain() | {"output_dir": str(new)})
            html = page.render(chapters, parameters, versions, new)
            (new / "report.html").write_text(html, encoding="utf-8", newline="\n")
            with notebooks.handling_signals(signal.SIG_IGN):
                kept = folder.publish(new, out, {"parameters": parameters.plain(), "versions": versions})
    except KeyboardInterrupt:
        print(f"Interrupted. {UNCHANGED}", file=sys.stderr)
        raise
    except (BrokenPipeError, folder.HalfPublished):
        raise
    except OSError as error:
        cause = f"cannot write to {out}: {error.strerror}" if error.strerror else error
        raise OSError(f"{cause}\n{UNCHANGED}") from None
    for path in kept:
        print(f"A file that no build had made was in the way, and is now {path}")
    print(f"Wrote figures/, data/ and {out / 'report.html'}")


def _check_simulations(p: Parameters) -> None:
    """Refuse now what a chapter would refuse later."""
    grids = [p.ribbon_grid("attackers"), p.ribbon_grid("defenders")] if p.method == "simulated" else []
    for rules in p.rule_sets:
        check_work([p.fixed_attackers], [p.fixed_defenders], p.samples, rules)
        for rows, columns in grids:
            check_work(range(1, rows + 1), range(1, columns + 1), p.samples, rules)
