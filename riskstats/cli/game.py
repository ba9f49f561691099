"""`plan --game`: the table to fill in, the goals that a player names, and the overview of all of them."""

import json
import re
import shlex
import sys
from argparse import Namespace
from typing import Any

from ..outputs.tables import write_csv
from ..outputs.words import count, percent
from ..planner.board import Board
from ..planner.game import Game
from ..planner.game_files import COLUMNS
from ..planner.names import matching
from ..planner.orders import FORTIFYING
from .entries import command, flagged
from .question import given_rules
from .text import columns


def print_blank(board: Board) -> None:
    import pandas as pd

    homes = {name: continent for continent, members in board.continents.items() for name in members}
    rows = [(name, "", "", homes.get(name)) for name in homes | board.neighbors]
    write_csv(pd.DataFrame(rows, columns=[*COLUMNS, "continent"]), sys.stdout)


def goals(game: Game, typed: list[str]) -> list[str]:
    """The names in words such as `north africa egypt` or `africa,blue`. Each takes as many words as it can."""
    words = [piece for word in typed for piece in re.split(r"(?<=[,;])(?=[^\W\d])", word)]
    names = []
    while words:
        size = 1
        while size < len(words) and matching(" ".join(words[: size + 1]), game.places.known_names()):
            size += 1
        names.append(" ".join(words[:size]))
        del words[:size]
    return names


def print_overview(game: Game, given: dict[str, Any], place: int, tolerance: float, options: Namespace) -> None:
    player = game.player(options.player)
    held = game.players[player]
    usual = given_rules(options)
    rules = dict.fromkeys(game.armies.keys() - held, usual)
    rules |= game.board.spread("rules", given["rules"], skip=held)
    prospects = game.prospects(
        player,
        place=place,
        leave=given["leave"],
        rules=rules,
        balanced_blitz=options.balanced_blitz,
        tolerance=tolerance,
    )
    due = game.due(player)
    if options.json:
        rows = json.loads(prospects.to_json(orient="records", double_precision=15))
        asked = {"player": player, "rules": str(usual), "on_board": True}
        return print(json.dumps(asked | {"due": due, "unknown": game.unknown, "prospects": rows}))

    print(
        "Territories:", ", ".join(f"{name} {len(game.players[name])}" for name in sorted(game.players, key=str.lower))
    )
    print(f"{player} is due {count(due, 'army')} before cards.")
    print(f"This turn with --place {place}, by a quick search; the best play has at least these chances:")
    if options.leave:
        print(FORTIFYING)
    table = [("Chance", "Goal", "Targets", "Option")]
    for goal, name, win, targets, note in prospects.itertuples(index=False):
        names = [name] if game.targets(player, name) == targets else targets
        option = note or shlex.join(flagged("--take", names))
        table.append(("no search" if note else percent(win), f"{goal} {name}", str(len(targets)), option))
    print("", *columns(table, "><><"), "", sep="\n")
    if prospects.win.isna().all():
        return print("No goal can be weighed.")
    words = [f"--game={options.game}", f"--player={player}", f"--place={place}"]
    words += flagged("--leave", options.leave) + flagged("--rules-in", options.rules_in)
    print("The first row's full plan. For another row, change --take; to play it, add --follow:")
    print(command(words, options), table[1][-1])
