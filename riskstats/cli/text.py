"""Text that several commands print. It is all ASCII."""

from collections.abc import Iterator, Sequence

from ..outputs.words import BLITZ, count, listed, signed
from .question import Answer

STOPS = {"outnumbered": "fewer fighting armies than the defender", "fewer-dice": "fewer dice than the defender"}


def margin(number: float, digits: int = 0) -> str:
    return signed(number, digits).replace("−", "-")


def columns(rows: Sequence[Sequence[object]], align: str) -> Iterator[str]:
    """A table's lines. `align` has < or > for each column."""
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows)]
    for row in rows:
        cells = [format(str(cell), f"{side}{width}") for cell, side, width in zip(row, align, widths)]
        yield "  ".join(cells).rstrip()


def counting(answer: Answer) -> str:
    verb = "include" if answer["on_board"] else "exclude"
    return f"Attackers {verb} the army that stays behind."


def defenders(answer: Answer) -> str:
    path = answer["defenders"]
    if isinstance(path, list):
        return ", then ".join(f"{number:,}" for number in path) + " defenders"
    return count(path, "defender")


def retreats(answer: Answer) -> bool:
    """Whether --retreat-at keeps back an army that could fight."""
    behind = 1 if answer["on_board"] else 0
    return answer["retreat_at"] > behind


def terms(answer: Answer) -> str:
    """The rules, and whatever else was asked for."""
    phrases = [f"{answer['rules']} rules"]
    for place, rules in answer.get("rules_in", {}).items():
        phrases.append(f"{rules} in territory {place}")
    if retreats(answer):
        phrases.append(f"retreat at {answer['retreat_at']:,}")
    for name in answer.get("stop_when", ()):
        phrases.append(f"stop with {STOPS[name]}")
    if "wear_down_to" in answer:
        phrases.append(f"stop at {count(answer['wear_down_to'], 'defender')} or fewer")
    if answer["balanced_blitz"]:
        phrases.append(BLITZ)
    return ", ".join(phrases)


def heading(answer: Answer) -> Iterator[str]:
    yield f"{count(answer['attackers'], 'attacker')} v {defenders(answer)}, {terms(answer)}"
    yield counting(answer)
    yield ""


def notes(answer: Answer) -> Iterator[str]:
    leave = answer.get("leave", 1)
    if isinstance(leave, list):
        yield f"{listed(leave)} armies are left on the territories passed through."
    elif isinstance(answer["defenders"], list):
        armies_are = "One army is" if leave == 1 else f"{leave:,} armies are"
        yield f"{armies_are} left on each territory taken but the last."
    if answer["balanced_blitz"]:
        yield "This is Balanced Blitz as its makers published it in 2021. The game has changed since."
