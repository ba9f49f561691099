"""A plan in words: its orders, if each battle ends at its median. Armies are as on the board here."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..outputs.words import BLITZ, count, listed
from ..rules import Rules
from .fortifying import Move
from .policy import Attack, Policy
from .position import Armies, Position

RARE = 0.01  # an order is silent about a failure that comes in a smaller share of the turns that succeed


class Step(NamedTuple):
    """An attack, and how it is expected to end."""

    source: str
    target: str
    armies: int
    defenders: int
    left: int  # in the source, before any move in
    defenders_left: int
    move_in: int
    order: str
    win: float  # the plan's chance from here on
    stop_at: int  # the armies that stay out of the battle
    break_off_at: int  # the attack stops at so many defenders or fewer; 0 if it is fought to the end


def numbered(orders: list[str]) -> list[str]:
    return [f"{number:>2}. {order}" for number, order in enumerate(orders, 1)]


def placing(placement: Armies) -> str:
    return f"Place {listed(f'{armies} in {name}' for name, armies in placement.items())}."


def fortifying(move: Move) -> str:
    return f"Fortify {move.target} with {move.armies} from {move.source}."


def attack_order(step: Step) -> str:
    order = f"{step.source} ({step.armies}) attacks {step.target} ({step.defenders})"
    if step.stop_at > 1:
        order += f", keeping {step.stop_at} out of the battle"
    if step.break_off_at:
        order += f", and stops at {count(step.break_off_at, 'defender')}"
    return f"{order} or fewer." if step.break_off_at > 1 else f"{order}."


def typical_step(policy: Policy, attack: Attack, mine: Armies, win: float) -> Step:
    """An attack that ends at its median among the turns that succeed."""
    endings = policy.endings(attack)
    margin = endings.quantile(0.5, endings.successes)
    source = policy.field.names[attack.task.source]
    keep = policy.field.keep[attack.task.source]
    step = Step(
        source=source,
        target=policy.field.names[attack.target],
        armies=mine[source],
        defenders=attack.defenders,
        left=keep + round(endings.survivors[margin - endings.margins[0]]),
        defenders_left=max(-margin, 0),
        move_in=policy.sequel(attack, margin).moved,
        order="",
        win=win,
        stop_at=keep,
        break_off_at=attack.stop,
    )
    amount = _move_in(policy, attack, margin)
    relief = _relief(policy, attack, margin)
    if not relief:
        then = f"Move in {amount}."
    elif not amount:
        then = f"Then go on from {relief}."
    elif attack.stop:
        then = f"Then go on from {relief}, or move in {amount} if one roll kills them all."
    elif margin > 0:
        then = f"Move in {amount}; if it fails, go on from {relief}."
    else:
        then = f"If it falls short, as is likely, go on from {relief}; if not, move in {amount}."
    return step._replace(order=f"{attack_order(step)} {then}")


def _move_in(policy: Policy, attack: Attack, typical: int) -> str:
    """How many move in after the likely conquests, if there are any."""
    endings = policy.endings(attack)
    conquests = endings.successes * (endings.margins > 0)
    if not conquests.any():
        return ""
    survivors = typical if typical > 0 else endings.quantile(0.5, conquests)
    sequel = policy.sequel(attack, survivors)
    keep = policy.field.keep[attack.task.source]
    if sequel.moved == survivors:
        return f"all but {keep}"
    likely = [endings.quantile(q, conquests) for q in (0.1, 0.9)]
    if all(policy.sequel(attack, margin).moved == min(margin, sequel.moved) for margin in likely):
        return f"only {sequel.moved}"
    return f"{sequel.moved} of {survivors + keep}, or a like share"


def _relief(policy: Policy, attack: Attack, typical: int) -> str:
    """The stack that goes on after a typical failure, unless that hardly matters."""
    endings = policy.endings(attack)
    failures = endings.successes * (endings.margins < 0)
    if failures.sum() < RARE * endings.successes.sum():
        return ""
    margin = typical if typical < 0 else endings.quantile(0.5, failures)
    return policy.field.names[policy.sequel(attack, margin).attacks[0].task.source]


def title(position: Position, chance: str, simplified: bool) -> str:
    """The chance, the garrisons, the rules, and how armies are counted."""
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
    conditions = terms(position.rules.values(), position.balanced_blitz, not position.fortify)
    if simplified:
        conditions += "; a simplified search, so a better plan may exist"
    return f"{chance} to {aim} ({conditions}; armies as on the board)"


def terms(rules: Iterable[Rules], blitz: bool, no_fortify: bool) -> str:
    """The rules in words, the most common first."""
    names = [name for name, _ in Counter(map(str, rules)).most_common()]
    text = f"{listed(names)} rules"
    if blitz:
        text += f", {BLITZ}"
    if no_fortify:
        text += ", without fortifying"
    return text
