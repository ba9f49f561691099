"""Rules in plain words, for a player."""

from collections.abc import Iterator

from ..outputs.words import count, listed
from .side import Side

PLACES = "highest", "second highest", "third highest", "fourth highest", "fifth highest", "lowest"


def about_side(name: str, side: Side) -> Iterator[str]:
    """The dice of the attacker or the defender."""
    dice = f"one die for each army, up to {side.dice}" if side.dice > 1 else "one die"
    if len(set(side.faces)) > 1:
        dice += f", with {listed(side.faces)} faces, picked up in that order"
    elif side.faces[0] != 6:
        dice += f", with {side.faces[0]} faces"
    yield f"The {name} rolls {dice}."

    if side.reroll_ones:
        if side.reroll_ones == 1:
            ones = "one die that shows"
        elif side.reroll_ones == side.dice:
            ones = "any die that shows"
        else:
            ones = f"up to {side.reroll_ones} dice that show"
        yield f"In every round the {name} re-rolls {ones} a 1, until it is no longer a 1."

    if side.bonus:
        if side.bonus.count(side.bonus[0]) == side.dice:
            extras = f"{side.bonus[0]:+} on every die"
        else:
            extras = listed(f"{extra:+} on the {place} die" for extra, place in zip(side.bonus, PLACES) if extra)
        if side.clamp:
            extras += ", but no die counts below 1 or above the largest face rolled"
        yield f"In every round the {name} gets {extras}."


def about_pairs(ties: str, match_dice: bool, pairs: int | None) -> Iterator[str]:
    """How the dice are compared."""
    if match_dice:
        yield "The defender rolls no more dice than the attacker."
    yield "The dice are paired from the highest down, and the lower die of each pair costs its side an army."
    if pairs:
        yield f"At most {count(pairs, 'pair is', 'pairs are')} compared."
    yield "A tie costs nobody an army." if ties == "draw" else f"The {ties} wins ties."
