"""Ways to place new armies. A placement is a tuple with the armies that each of the player's territories gets."""

import math
from itertools import combinations_with_replacement, permutations

from .graph import members

Placement = tuple[int, ...]


def count_placements(armies: int, stacks: int) -> int:
    return math.comb(armies + stacks - 1, armies)


def every_placement(armies: int, stacks: int, size: int) -> list[Placement]:
    """Every way to put the armies on these stacks, of `size` territories in all."""
    placements = []
    for cuts in combinations_with_replacement(range(armies + 1), stacks.bit_count() - 1):
        placement = [0] * size
        for stack, start, end in zip(members(stacks), (0, *cuts), (*cuts, armies)):
            placement[stack] = end - start
        placements.append(tuple(placement))
    return placements


def placements_near(known: Placement, selected: int) -> list[Placement]:
    """A known placement on these stacks alone, an even one, and those that move armies from one stack to another."""
    stacks = list(members(selected))
    armies = sum(known)
    center = [placed if stack in stacks else 0 for stack, placed in enumerate(known)]
    center[max(stacks, key=center.__getitem__)] += armies - sum(center)
    even = [0] * len(known)
    for turn, stack in enumerate(stacks):
        even[stack] = (armies + turn) // len(stacks)
    placements = [center, even]
    for giver, receiver in permutations(stacks, 2):
        for moved in [min(2**power, center[giver]) for power in range(10)]:
            placement = center.copy()
            placement[giver] -= moved
            placement[receiver] += moved
            placements.append(placement)
    return list(dict.fromkeys(map(tuple, placements)))
