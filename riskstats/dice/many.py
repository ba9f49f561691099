"""The odds of a round with many plain dice, counted in polynomial time.

Deal both hands from the highest face down; a state is how many dice each side has been dealt. At each face,
the side that has fewer is dealt first. A die that it puts opposite an earlier one loses, since that
one is higher. A die that the other side then puts opposite one of this face ties.

A state's rolls are a polynomial, in which x^k y^n stands for k pairs won by the attacker and n drawn. We take
for x and y powers of two, so large that the polynomial is one integer whose digits are the coefficients.
"""

from collections import Counter
from math import comb

from ..rules import Rules, pairs_compared

RollsByDealt = dict[tuple[int, int], int]  # by the dice that each side has been dealt


def count_by_faces(rules: Rules, attack: int, defense: int) -> dict[tuple[int, int], int]:
    """Rolls by their (attacker losses, defender losses)."""
    pairs = pairs_compared(rules, attack, defense)
    hand_size = {"attacker": attack, "defender": defense}
    faces = {"attacker": rules.attacker.faces[0], "defender": rules.defender.faces[0]}
    all_rolls = faces["attacker"] ** attack * faces["defender"] ** defense
    digit = all_rolls.bit_length()
    shift = {"defender": 0, "attacker": digit, "draw": digit * (pairs + 1)}  # to multiply by 1, x or y

    def deal(states: RollsByDealt, face: int, side: str, winner: str) -> Counter[tuple[int, int]]:
        """Deal a side its dice with this face. The pairs that they complete go to the `winner`."""
        after: Counter[tuple[int, int]] = Counter()
        for (ours, theirs), rolls in states.items():
            dealt, opposite = (ours, theirs) if side == "attacker" else (theirs, ours)
            left = hand_size[side] - dealt
            most = left if face <= faces[side] else 0
            fewest = left if face == 1 else 0
            open_pairs = max(min(opposite, pairs) - dealt, 0)  # dice of the other side that wait for one of ours
            for more in range(fewest, most + 1):
                state = (ours + more, theirs) if side == "attacker" else (ours, theirs + more)
                completed = more if more < open_pairs else open_pairs
                after[state] += (rolls * comb(left, more)) << (shift[winner] * completed)
        return after

    states = Counter({(0, 0): 1})
    for face in range(max(faces.values()), 0, -1):
        # The states in which the attacker has been dealt no more dice than the defender, and the others.
        behind = {state: rolls for state, rolls in states.items() if state[0] <= state[1]}
        ahead = {state: rolls for state, rolls in states.items() if state not in behind}
        behind = deal(behind, face, "attacker", winner="defender")
        ahead = deal(ahead, face, "defender", winner="attacker")
        # rules.ties names who wins a tie: "attacker", "defender" or "draw".
        states = deal(behind, face, "defender", winner=rules.ties)
        states += deal(ahead, face, "attacker", winner=rules.ties)

    counts = {}
    for drawn in range(pairs + 1):
        for killed in range(pairs + 1 - drawn):
            place = killed * shift["attacker"] + drawn * shift["draw"]
            counts[pairs - killed - drawn, killed] = (states[attack, defense] >> place) % 2**digit
    return counts
