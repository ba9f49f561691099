"""`plan --game`: the table to fill in, the goals that a player names, and the overview of all of them."""

import json
import re
import shlex
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..inputs.checks import quote
from ..outputs.tables import write_csv
from ..outputs.words import count, level, listed, percent
from ..planner.board import Board
from ..planner.game import Game
from ..planner.game_files import COLUMNS
from ..planner.names import matching, spelt_like
from ..planner.orders import terms
from ..planner.plan import HOPELESS
from .entries import command, flagged
from .question import given_rules
from .text import columns

if TYPE_CHECKING:
    import pandas as pd


def write_blank(board: Board, file_name: str) -> None:
    import pandas as pd

    homes = {name: continent for continent, members in board.continents.items() for name in members}
    rows = [(name, "", "", homes.get(name)) for name in homes | board.neighbors]
    try:
        with Path(file_name).open("x", encoding="utf-8-sig") as file:  # the mark tells a spreadsheet that it is UTF-8
            write_csv(pd.DataFrame(rows, columns=[*COLUMNS, "continent"]), file)
    except FileExistsError:
        raise ValueError(f"{quote(file_name)} exists already, and is left as it is: give a new name") from None
    print(f"Fill in each territory's owner and armies in {file_name}, and save it as CSV.")


def goals(game: Game, typed: list[str]) -> list[str]:
    """The names in words such as `north africa egypt` or `africa,blue`.

    Each takes as many words as it can, but a player's name is never short for a place: G B is not Great Britain.
    """
    words = [piece for word in typed for piece in re.split(r"(?<=[,;])(?=[^\W\d])", word)]
    known = game.places.known_names()
    names = []
    while words:
        size = 1
        while size < len(words) and matching(" ".join(words[: size + 1]), known):
            size += 1
        name = " ".join(words[:size])
        players = [word for word in words[:size] if spelt_like(word, game.players)]
        if not players or spelt_like(name, known):
            names.append(name)
        elif len(players) == size:
            names += players
        else:
            advice = "write the place in full, or change the order"
            raise ValueError(f"--take {quote(name)} may be one place, or name the player {players[0]}: {advice}")
        del words[:size]
    return names


def due(game: Game, player: str) -> str:
    return f"{game.player(player)} is due {count(game.due(player), 'army')} before cards."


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
        fortify=not options.no_fortify,
        tolerance=tolerance,
    )
    if options.json:
        rows = json.loads(prospects.to_json(orient="records", double_precision=15))
        asked = {"player": player, "rules": str(usual), "on_board": True}
        return print(json.dumps(asked | {"due": game.due(player), "unknown": game.unknown, "prospects": rows}))

    holdings = [f"{name} {len(game.players[name])}" for name in sorted(game.players, key=str.lower)]
    print("Territories:", ", ".join(holdings))
    print(due(game, player))
    if prospects.empty:
        return print("No goal can be weighed.")
    conditions = terms(rules.values(), options.balanced_blitz, options.no_fortify)
    print(f"This turn with --place {place} ({conditions}), a quick search finds at least these chances:")
    first_option = _print_goals(game, player, prospects)
    if first_option:
        words = [f"--game={options.game}", f"--player={player}", f"--place={place}"]
        words += flagged("--leave", options.leave) + flagged("--rules-in", options.rules_in)
        print("\nThe first row's full plan. For another row, change --take; to play it, add --follow:")
        print(command(words, options), first_option)


def _print_goals(game: Game, player: str, prospects: "pd.DataFrame") -> str:
    """A row for each goal, and one line for all the hopeless ones. Returns the best row's option, if it has one."""
    rows = []
    hopeless = []
    for goal, name, win, targets, note in prospects.itertuples(index=False):
        if win < HOPELESS:
            hopeless.append(f"{goal} {name}")
            continue
        names = [name] if game.targets(player, name) == targets else targets
        option = note or shlex.join(flagged("--take", names))
        rows.append(("no search" if note else percent(win), f"{goal} {name}", str(len(targets)), option))
    if rows:
        print("", *columns([("Chance", "Goal", "Targets", "Option"), *rows], "><><"), sep="\n")
    if hopeless:
        print(f"\nBelow {level(HOPELESS)}: {listed(hopeless)}.")
    return rows[0][-1] if prospects.win.max() >= HOPELESS else ""
