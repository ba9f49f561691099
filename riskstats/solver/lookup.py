"""Chances to win at the speed of a look-up, from a table for each rule set that grows on demand.

A table is never changed, only replaced, so that reading needs no lock.
"""

from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import checks
from ..outputs.progress import watched
from ..rules import Rules, as_rules
from .backward import Floats, Ints, Sweep
from .blitz import check_blitz, reshaped_chance
from .forward import battle

MAX_TABLE = 3_000  # armies a side; a larger battle is solved by itself
MAX_BEYOND = 1_000  # different larger battles in one call
MAX_BYTES = 200_000_000  # of all tables together

_tables: dict[tuple[Rules | str, bool], Floats] = {}  # oldest first
_growing = Lock()


def win_chance(
    attackers: ArrayLike, defenders: ArrayLike, *, rules: Rules | str = "classic", balanced_blitz: bool = False
) -> Any:
    """The attacker's chance to win: a float for two numbers, and an array for arrays, which are broadcast.

    No attackers is 0 and no defenders is 1. Neither is an error alone, and nan in an array. Masked armies give a
    masked chance. Arrays are paired by position, so two Series or DataFrames must have the same labels.
    `balanced_blitz` is the version of 2021; the game has changed since.

    >>> win_chance([0, 5, 10], 5).round(3).tolist()
    [0.0, 0.506, 0.916]
    """
    # Most calls end here, so the checks come later.
    if type(attackers) is type(defenders) is int and attackers > 0 and defenders >= 0 and type(balanced_blitz) is bool:
        try:
            return _tables[rules, balanced_blitz].item(attackers, defenders)
        except (LookupError, OverflowError, TypeError):
            pass  # no table reaches this far yet, or the arguments are refused below

    as_rules(rules)
    blitz = check_blitz(balanced_blitz)
    if np.isscalar(attackers) and np.isscalar(defenders):
        armies = checks.armies(attackers, defenders)
        if max(armies) > MAX_TABLE:
            return battle(*armies, rules=rules, balanced_blitz=blitz).win
        return _table(rules, blitz, *armies).item(armies)

    _check_labels(attackers, defenders)
    chances = _look_up(_armies("attackers", attackers), _armies("defenders", defenders), rules, blitz)
    if np.ma.isMaskedArray(attackers) or np.ma.isMaskedArray(defenders):
        masked = np.ma.getmask(attackers) | np.ma.getmask(defenders)
        return np.ma.masked_where(np.broadcast_to(masked, chances.shape), chances)
    return chances


def _check_labels(attackers: object, defenders: object) -> None:
    """Refuse pandas objects whose labels differ on any axes that broadcasting would pair."""
    our_axes = getattr(attackers, "axes", [])
    their_axes = getattr(defenders, "axes", [])
    for ours, theirs in zip(reversed(our_axes), reversed(their_axes)):
        if not ours.equals(theirs):
            raise ValueError(
                "attackers and defenders have different indexes: "
                "align them first, or pass .to_numpy() to pair them by position"
            )


def _armies(name: str, value: Any) -> Ints:
    """An array of armies, with the error that its first bad item would get alone."""
    if np.ma.isMaskedArray(value):
        value = value.filled(0)
    array = np.asarray(value, object if isinstance(value, list | tuple) else None)  # or True would become 1
    if array.dtype.kind in "iuf":  # of numbers, only the extremes and the first fraction need a look
        suspects = [array.min(initial=0).item(), array.max(initial=0).item()]
        if array.dtype.kind == "f":
            suspects += array[array != array.round()][:1].tolist()
    else:
        suspects = array.ravel().tolist()
    for item in suspects:
        checks.whole(name, item, 0, checks.MAX_ARMIES)
    return array.astype(np.int64, copy=False)


def _look_up(a: Ints, d: Ints, rules: Rules | str, blitz: bool) -> Floats:
    most_attackers = int(a.max(initial=0))
    most_defenders = int(d.max(initial=0))
    try:
        a, d = np.broadcast_arrays(a, d)
    except ValueError:
        raise ValueError(f"attackers and defenders have shapes {a.shape} and {d.shape}, which do not match") from None
    if max(most_attackers, most_defenders) <= MAX_TABLE:
        table = _table(rules, blitz, most_attackers, most_defenders)
        return table.take(a * table.shape[1] + d)

    beyond = np.maximum(a, d) > MAX_TABLE
    battles, which = np.unique([a[beyond], d[beyond]], axis=1, return_inverse=True)
    checks.whole(f"different battles with over {MAX_TABLE:,} armies on a side", battles.shape[1], 0, MAX_BEYOND)
    solved = []
    for armies in watched(battles.T.tolist(), "solving"):
        solved.append(battle(*armies, rules=rules, balanced_blitz=blitz).win)
    within = ~beyond
    chances = np.empty(a.shape)
    chances[within] = _look_up(a[within], d[within], rules, blitz)
    chances[beyond] = np.take(solved, which.ravel())
    return chances


def _table(rules: Rules | str, blitz: bool, attackers: int, defenders: int) -> Floats:
    """The chances by [attackers, defenders], up to these armies at least."""
    key = rules, blitz
    with _growing:
        table = _tables.get(key, np.empty((0, 0)))
        rows, columns = table.shape
        if attackers < rows and defenders < columns:
            return table
        sweep = Sweep(_reach(attackers, rows), _reach(defenders, columns), as_rules(rules), won=[1])
        table = sweep.average()[..., 0]
        for row in table:  # a row at a time, to save memory
            row[:] = reshaped_chance(row) if blitz else np.minimum(row, 1)
        table[0, 0] = np.nan

        _tables.pop(key, None)  # so that it counts as the newest
        _tables[key] = table
        while sum(kept.nbytes for kept in _tables.values()) > MAX_BYTES:
            del _tables[next(iter(_tables))]
        return table


def _reach(armies: int, size: int) -> int:
    """The most armies on one side of a new table. A side that is too short doubles, so that tables are seldom made."""
    if armies < size:
        return size - 1
    return min(max(armies, 2 * size, 64), MAX_TABLE)
