"""Derivations that do not use the solver, and so check it.

Each name loads on first use, since sympy and SciPy are slow to import and most names need neither.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "Chain": "markov",
    "ClosedForm": "closed_form",
    "Walk": "walk",
    "battle_length": "markov",
    "check_certificate": "certificate",
    "closed_form_win": "closed_form",
    "expectation": "recursion",
    "fairness_power": "fairness",
    "fairness_test": "fairness",
    "generating": "generating",
    "goodness_of_fit": "pearson",
    "markov_win": "markov",
    "order": "order",
    "prove_all_dice": "proof",
    "rounds_to_notice": "fairness",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from . import generating as generating
    from . import order as order
    from .certificate import check_certificate as check_certificate
    from .closed_form import ClosedForm as ClosedForm
    from .closed_form import closed_form_win as closed_form_win
    from .fairness import fairness_power as fairness_power
    from .fairness import fairness_test as fairness_test
    from .fairness import rounds_to_notice as rounds_to_notice
    from .markov import Chain as Chain
    from .markov import battle_length as battle_length
    from .markov import markov_win as markov_win
    from .pearson import goodness_of_fit as goodness_of_fit
    from .proof import prove_all_dice as prove_all_dice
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
