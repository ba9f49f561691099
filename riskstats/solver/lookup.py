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

    No attackers is 0 and no defenders is 1. Neither is an error alone, and nan in an array.
    `balanced_blitz` is the version of 2021; the game has changed since.

    >>> win_chance([0, 5, 10], 5).round(3).tolist()
    [0.0, 0.506, 0.916]
    """
    if type(attackers) is type(defenders) is int and attackers > 0 <= defenders and type(balanced_blitz) is bool:
        try:
            return _tables[rules, balanced_blitz].item(attackers, defenders)
        except (LookupError, TypeError):
            pass  # no table reaches this far yet, or the rules are refused below
    as_rules(rules)
    blitz = check_blitz(balanced_blitz)
    if all(np.isscalar(armies) for armies in (attackers, defenders)):
        battle_size = checks.armies(attackers, defenders)
        if max(battle_size) > MAX_TABLE:
            return battle(*battle_size, rules=rules, balanced_blitz=blitz).win
        return _table(rules, blitz, *battle_size).item(battle_size)
    return _look_up(_armies("attackers", attackers), _armies("defenders", defenders), rules, blitz)


def _armies(name: str, value: ArrayLike) -> Ints:
    """An array of armies, with the error that its first bad item would get alone."""
    array = np.asarray(value, object if isinstance(value, list | tuple) else None)  # or True would become 1
    if array.dtype.kind not in "iuf":
        suspects = array.ravel().tolist()
    else:
        suspects = [array.min(initial=0).item(), array.max(initial=0).item()]
        suspects += array[array != array.round()][:1].tolist() if array.dtype.kind == "f" else []
    for item in suspects:
        checks.whole(name, item, 0, checks.MAX_ARMIES)
    return array.astype(np.int64, copy=False)


def _look_up(a: Ints, d: Ints, rules: Rules | str, blitz: bool) -> Floats:
    most = int(a.max(initial=0)), int(d.max(initial=0))
    try:
        a, d = np.broadcast_arrays(a, d)
    except ValueError:
        raise ValueError(f"attackers and defenders have shapes {a.shape} and {d.shape}, which do not match") from None
    if max(most) <= MAX_TABLE:
        table = _table(rules, blitz, *most)
        return table.take(a * table.shape[1] + d)
    beyond = np.maximum(a, d) > MAX_TABLE
    pairs, index = np.unique([a[beyond], d[beyond]], axis=1, return_inverse=True)
    checks.whole(f"different battles with over {MAX_TABLE:,} armies on a side", pairs.shape[1], 0, MAX_BEYOND)
    chances = np.array(_look_up(a * ~beyond, d * ~beyond, rules, blitz))
    solved = [battle(*pair, rules=rules, balanced_blitz=blitz).win for pair in watched(pairs.T.tolist(), "solving")]
    chances[beyond] = np.array(solved)[index.ravel()]
    return chances


def _table(rules: Rules | str, blitz: bool, attackers: int, defenders: int) -> Floats:
    """The chances by [attackers, defenders], up to these armies at least."""
    with _growing:
        table = _tables.get((rules, blitz), np.empty((0, 0)))
        if attackers < table.shape[0] and defenders < table.shape[1]:
            return table
        rows, columns = (
            size - 1 if armies < size else min(max(armies, 2 * size, 64), MAX_TABLE)
            for armies, size in zip((attackers, defenders), table.shape)
        )
        table = Sweep(rows, columns, as_rules(rules), won=[1]).average()[..., 0]
        for row in table:
            row[:] = reshaped_chance(row) if blitz else np.minimum(row, 1)
        table[0, 0] = np.nan
        _tables.pop((rules, blitz), None)
        _tables[rules, blitz] = table
        while sum(kept.nbytes for kept in _tables.values()) > MAX_BYTES:
            del _tables[next(iter(_tables))]
        return table
