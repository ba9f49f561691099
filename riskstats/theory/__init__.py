"""Derivations that do not use the solver, and so check it.

Each name loads on first use, since sympy and SciPy are slow to import and most names need neither.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "Chain": "markov",
    "ClosedForm": "closed_form",
    "Walk": "walk",
    "closed_form_win": "closed_form",
    "expectation": "recursion",
    "generating": "generating",
    "markov_win": "markov",
    "order": "order",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from . import generating as generating
    from . import order as order
    from .closed_form import ClosedForm as ClosedForm
    from .closed_form import closed_form_win as closed_form_win
    from .markov import Chain as Chain
    from .markov import markov_win as markov_win
    from .recursion import expectation as expectation
    from .walk import Walk as Walk
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'riskstats.theory' has no attribute {name!r}")
        module = import_module(f".{_HOMES[name]}", __name__)
        return module if name == _HOMES[name] else getattr(module, name)

    def __dir__() -> list[str]:
        return __all__
