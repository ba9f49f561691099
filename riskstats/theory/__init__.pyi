from . import generating, order
from .certificate import check_certificate
from .closed_form import ClosedForm, closed_form_win
from .fairness import fairness_power, fairness_test, rounds_to_notice
from .markov import Chain, battle_length, markov_win
from .pearson import goodness_of_fit
from .proof import prove_all_dice
from .recursion import expectation
from .walk import Walk

__all__ = [
    "Chain",
    "ClosedForm",
    "Walk",
    "battle_length",
    "check_certificate",
    "closed_form_win",
    "expectation",
    "fairness_power",
    "fairness_test",
    "generating",
    "goodness_of_fit",
    "markov_win",
    "order",
    "prove_all_dice",
    "rounds_to_notice",
]
