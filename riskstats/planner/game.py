"""A whole game: who holds each territory, and what a player can do this turn. It is a thin layer on `best_plan`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..outputs.progress import watched
from .board import Board
from .names import as_seen, find, printable, some
from .plan import Plan, best_plan
from .position import Armies, Unsearchable

if TYPE_CHECKING:
    import pandas as pd

EFFORT = 1 / 16  # the share of a full search's work that each goal gets


@dataclass(frozen=True)
class Game:
    """The territories of each of the `players`, and the `armies` where they are known. Get one from `read_game`."""

    board: Board
    players: dict[str, set[str]]
    armies: Armies

    @property
    def unknown(self) -> list[str]:
        return sorted(self.board.neighbors.keys() - self.armies)

    @property
    def _ownerless(self) -> set[str]:
        return set(self.board.neighbors).difference(*self.players.values())

    @property
    def places(self) -> Board:
        """The board on which a player's name stands, as a continent's does, for all that the player may hold."""
        holdings = {player: sorted(held | self._ownerless) for player, held in self.players.items()}
        return replace(self.board, continents=holdings | self.board.continents)

    def player(self, name: str) -> str:
        return find(self._as_owner(name), {own: own for own in self.players}, "player")

    def _as_owner(self, name: str) -> str:
        """A player's own spelling, if only letter case and outer spaces differ. So `jana` is never `Jan A.`."""
        owners = {as_seen(own): own for own in self.players}
        return owners.get(as_seen(printable(name)), name)

    def due(self, player: str) -> int:
        """The new armies before cards: a third of the territories, at least 3, and the bonuses."""
        held = self.players[self.player(player)]
        whole = [name for name, members in self.board.continents.items() if members and held.issuperset(members)]
        return max(3, len(held) // 3) + sum(self.board.bonuses[name] for name in whole)

    def plan(self, player: str, take: str | Iterable[str], **options: Any) -> Plan:
        """The plan to take these territories, continents or players. The options are those of `best_plan`."""
        return best_plan(**self.sides(player, take), board=self.board, **options)

    def targets(self, player: str, take: str | Iterable[str]) -> list[str]:
        """The territories that names stand for. A continent's leave out the player's own."""
        typed = [take] if isinstance(take, str) else take
        names = [name if name in self.board.known_names() else self._as_owner(name) for name in typed]
        return sorted(self.places.spread("take", dict.fromkeys(names), skip=self.players[self.player(player)]))

    def sides(self, player: str, take: str | Iterable[str]) -> dict[str, Any]:
        """`mine`, `take` and `through` for `best_plan`."""
        targets = self.targets(player, take)
        if unknown := [name for name in targets if name not in self.armies]:
            raise ValueError(f"the game does not give the armies in {some(unknown)}")
        held = self.players[self.player(player)]
        known = sorted(self.armies)  # so that the order of the rows changes no plan
        return {
            "mine": {name: self.armies[name] for name in known if name in held},
            "take": {name: self.armies[name] for name in targets},
            "through": {name: self.armies[name] for name in known if name not in held},
        }

    def prospects(self, player: str, **options: Any) -> "pd.DataFrame":
        """Each continent to take or break and each player to eliminate, the likeliest first.

        `win` is the chance of a real plan, from a quick search. If there can be no search, it is nan and `note` says
        why. The options are those of `best_plan`.
        """
        import pandas as pd

        rows = []
        for goal, name, targets in watched(list(self._goals(player)), "weighing the goals"):
            if targets and set(targets) <= self.armies.keys():
                try:
                    rows.append((goal, name, self.plan(player, targets, _effort=EFFORT, **options).win, targets, ""))
                except Unsearchable as error:
                    rows.append((goal, name, float("nan"), targets, str(error)))
        table = pd.DataFrame(rows, columns=["goal", "name", "win", "targets", "note"])
        table = table.sort_values("win", ascending=False, kind="stable")
        return table.drop_duplicates(["goal", "name"], ignore_index=True)  # the likeliest way to break a continent

    def _goals(self, player: str) -> Iterator[tuple[str, str, list[str]]]:
        opponents = dict(sorted(self.players.items()))
        held = opponents.pop(self.player(player))
        neighbors = self.board.neighbors
        for continent, members in self.board.continents.items():
            yield "take", continent, sorted(set(members) - held)
            if any(theirs.issuperset(members) for theirs in opponents.values()):
                entrances = {name for outside in neighbors.keys() - members for name in neighbors[outside]}
                for name in sorted(entrances.intersection(members)):  # any other lies behind one of these
                    yield "break", continent, [name]
        for opponent, theirs in opponents.items():
            yield "eliminate", opponent, sorted(theirs | self._ownerless)
