"""A plan in words: its orders, if each battle ends at its median. Armies are as on the board here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from ..outputs.words import BLITZ, count, listed, percent
from .policy import Attack, Policy
from .position import Armies, Position

FORTIFYING = "No fortifying move is counted: if one would fill a garrison, plan without that garrison."


class Battle(NamedTuple):
    source: str
    target: str
    armies: int
    defenders: int
    left: int
    defenders_left: int
    move_in: int
    order: str


class Step(Battle):
    """An attack, and how it is expected to end. `left` counts the source's armies before any move in.

    It unpacks as a `Battle`. It also has `win`, the plan's chance from here on, and `stop_at`, the armies that stay.
    """

    win: float
    stop_at: int

    def row(self) -> dict[str, Any]:
        return self._asdict() | vars(self)


COLUMNS = [*Battle._fields, "win", "stop_at"]


def numbered(orders: list[str]) -> list[str]:
    return [f"{number:>2}. {order}" for number, order in enumerate(orders, 1)]


def placing(placement: Armies) -> str:
    return f"Place {listed(f'{armies} in {name}' for name, armies in placement.items())}."


def attack_order(source: str, armies: int, target: str, defenders: int, stop_at: int) -> str:
    order = f"{source} ({armies}) attacks {target} ({defenders})."
    if stop_at == 1:
        return order
    return f"{order} Stop at {stop_at} armies, and roll no more dice than you have armies above {stop_at}."


def typical_steps(policy: Policy, attacks: tuple[Attack, ...]) -> Iterator[Step]:
    """The attacks in order, if each ends at its own median among the turns that succeed from there."""
    field = policy.field
    while attacks:
        attack = attacks[0]
        endings = policy.endings(attack)
        margin = endings.quantile(0.5, endings.successes)
        sequel = policy.sequel(attack, margin)
        source = field.names[attack.task.source]
        target = field.names[attack.target]
        keep = field.keep[attack.task.source]
        armies = attack.armies + keep

        order = [attack_order(source, armies, target, attack.defenders, keep)]
        if margin < 0:
            order.append(_failure(policy, attack, -margin))
        order += _move_in(policy, attack, margin)
        order += _reliefs(policy, attack)

        left = keep + max(margin, 0)
        held = max(-margin, 0)
        step = Step(source, target, armies, attack.defenders, left, held, sequel.moved, " ".join(order))
        step.win = policy.win(attacks)
        step.stop_at = keep
        yield step
        attacks = sequel.attacks + attacks[1:]


def _failure(policy: Policy, attack: Attack, supposed: int) -> str:
    endings = policy.endings(attack)
    failures = endings.chances * (endings.margins < 0)
    usual = -endings.quantile(0.5, failures)
    verdict = "Expect it to fail" if failures.sum() > 0.5 else "It may fail"
    sentence = f"{verdict} ({percent(failures.sum(), 0)}), typically leaving {count(usual, 'defender')}"
    if supposed == usual:
        return f"{sentence}."
    return f"{sentence}, or {supposed} in a turn that succeeds."


def _move_in(policy: Policy, attack: Attack, typical: int) -> list[str]:
    """How many move in after the likely conquests."""
    endings = policy.endings(attack)
    conquests = endings.successes * (endings.margins > 0)
    if not conquests.any():
        return []
    survivors = typical if typical > 0 else endings.quantile(0.5, conquests)
    sequel = policy.sequel(attack, survivors)
    keep = policy.field.keep[attack.task.source]
    busy = {each.task.source for each in sequel.attacks}
    if attack.task.source not in busy:
        amount = f"all but {keep}"
    elif attack.target not in busy:
        amount = f"only {sequel.moved}"
    else:
        likely = {endings.quantile(q, conquests) for q in (0.05, 0.25, 0.5, 0.75, 0.95)}
        likely.add(survivors)
        moved = {margin + keep: policy.sequel(attack, margin).moved for margin in sorted(likely)}
        if len(set(moved.values())) == 1:
            amount = f"{sequel.moved}"
        else:
            amount = listed([f"{armies} of {left} left" for left, armies in moved.items()], "or")
    return [f"Move in {amount}." if typical > 0 else f"If it conquers, move in {amount}."]


def _reliefs(policy: Policy, attack: Attack) -> list[str]:
    """Which stack takes over after a failure. That may depend on the defenders left."""
    successor = {}
    for defenders in range(1, attack.defenders + 1):
        for relief in policy.sequel(attack, -defenders).attacks:
            successor[defenders] = policy.field.names[relief.task.source]
    spans = defaultdict(list)
    for name, run in groupby(successor, successor.__getitem__):
        first, *more = run
        spans[name].append(f"{first} to {more[-1]}" if more else f"{first}")
    if not spans:
        return []
    *rare, usual = sorted(spans, key=list(successor.values()).count)
    choices = [f"from {name} if they have {listed(spans[name], 'or')} left, else " for name in rare]
    return [f"If it fails, go on {''.join(choices)}from {usual}."]


def notes(position: Position) -> Iterator[str]:
    """How to obey the orders."""
    if position.garrisons():
        yield "Fight each attack to its stop, if it has one, or else to the end."
        yield FORTIFYING
    else:
        yield "Fight each attack to the end."


def title(position: Position, chance: str, caveats: Iterable[str]) -> str:
    """The chance, the garrisons, the rules, what the chance leaves out, and how armies are counted."""
    aim = f"take {count(len(position.take), 'territory')}"
    holders = defaultdict(list)
    for name, armies in position.garrisons().items():
        holders[armies].append(name)
    if holders:
        garrisons = [
            f"{armies} {'each in' if names[1:] else 'in'} {listed(names)}" for armies, names in holders.items()
        ]
        has_lists = any(names[1:] for names in holders.values())
        aim += f" and hold {', and '.join(garrisons) if has_lists else listed(garrisons)}"
    rules = set(map(str, position.rules.values()))
    terms = f"{rules.pop() if len(rules) == 1 else 'mixed'} rules"
    if position.balanced_blitz:
        terms += f", {BLITZ}"
    terms = "; ".join([terms, *caveats, "armies as on the board"])
    return f"{chance} to {aim} ({terms})"
