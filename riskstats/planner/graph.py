"""Who can attack whom. Territories are numbers, and a set of them is a bit mask, which is quick to use as a key."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import wraps
from heapq import heappop, heappush
from typing import Any, NamedTuple, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


class Memory(dict[Any, Any]):
    """Results that can be worked out again, and so are left out of a copy or a pickle."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Memory, ()


def remembered(method: Method) -> Method:
    """Keeps a method's results in its object's `memory`, so that they go when the object does."""

    @wraps(method)
    def recall(self: Any, *arguments: Any) -> Any:
        key = (method, *arguments)
        result = self.memory.get(key)
        if result is None:
            result = self.memory[key] = method(self, *arguments)
        return result

    return cast(Method, recall)


def members(territories: int) -> Iterator[int]:
    """The territories of a set, from the lowest number."""
    while territories:
        lowest = territories & -territories
        yield lowest.bit_length() - 1
        territories ^= lowest


class Road(NamedTuple):
    """The territories to take on a way, which include its end but not its start, and their cost in armies."""

    toll: int
    territories: int


class Graph:
    """`attacks[t]` is the set that t can attack, and `attackers[t]` the set that can attack t."""

    def __init__(self, attacks: Sequence[int]) -> None:
        self.attacks = attacks
        self.attackers = [0] * len(attacks)
        for source, targets in enumerate(attacks):
            for target in members(targets):
                self.attackers[target] |= 1 << source
        self.memory = Memory()

    @remembered
    def front(self, sources: int) -> int:
        """All that these territories can attack."""
        front = 0
        for source in members(sources):
            front |= self.attacks[source]
        return front

    @remembered
    def beside(self, targets: int) -> int:
        """All that can attack one of these territories."""
        return sum(1 << source for source, attacks in enumerate(self.attacks) if attacks & targets)

    def reach(self, front: int, within: int) -> int:
        """All of `within` that can be taken, one conquest after another, by beginning somewhere on `front`."""
        reached = 0
        new = front & within
        while new:
            reached |= new
            new = self.front(new) & within & ~reached
        return reached

    def regions(self, front: int, within: int) -> Iterator[int]:
        """Every set of territories that can be taken in that way, the empty one included."""
        pending = [(0, front, within)]
        while pending:
            taken, front, within = pending.pop()
            yield taken
            for target in members(front & within):
                within ^= 1 << target  # the later regions go without it
                pending.append((taken | 1 << target, front | self.attacks[target], within))

    @remembered
    def pieces(self, part: int) -> list[int]:
        """The sets into which a part falls, with no border between them in either direction."""
        if not part:
            return []
        piece = 0
        new = part & -part
        while new:
            piece |= new
            for territory in members(new):
                new |= self.attacks[territory] | self.attackers[territory]
            new &= part & ~piece
        return [piece, *self.pieces(part ^ piece)]

    def roads(self, ends: int, tolls: Mapping[int, int]) -> dict[int, Road]:
        """The cheapest way from each territory to one of `ends`.

        This is Dijkstra's method, from the ends backward. Only territories that have a toll can be passed.
        """
        roads: dict[int, Road] = {}
        pending = [(0, 0, end) for end in members(ends)]
        while pending:
            toll, road, here = heappop(pending)
            if here in roads:
                continue
            roads[here] = Road(toll, road)
            if here in tolls:
                for source in members(self.attackers[here]):
                    heappush(pending, (toll + tolls[here], road | 1 << here, source))
        return roads
