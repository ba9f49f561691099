"""The commands, their options and their help."""

import argparse
import sys
from typing import Any, NoReturn

from .. import __version__
from ..inputs.checks import quote, suggestion
from ..parameters import HELP, as_flag

SUMMARIES = {
    "odds": "the odds of a battle or a campaign",
    "needed": "the fewest armies that reach a chance",
    "plan": "the best plan for a turn; armies are always as on the board",
    "roll": "roll a battle for the players",
    "table": "every battle up to a size",
    "rules": "the named rules and what each does",
    "report": "build report.html, figures/ and data/",
}
ARMIES = {
    "odds": "the attackers, then each territory's defenders",
    "needed": "each territory's defenders; with --defend, the attackers",
    "roll": "the attackers and the defenders",
    "table": "the most attackers and the most defenders",
}
PLAN_ARMIES = {
    "mine": "your territories, with armies as on the board",
    "take": "the territories or continents to take, with their defenders; with --game, only names, also of players",
    "through": "enemy territories to take only if that helps; you may give them all",
    "leave": "armies to hold at the end; the fortifying move may fill one such garrison (default: 1)",
}
EXAMPLES = {
    "odds": [
        ("odds 10 10", "chance, survivors, quantiles and a histogram"),
        ("odds 11v10 --on-board", "the same battle, counted as on the board"),
        ("odds 11 5 --retreat-at 7", "stop with 7 armies or fewer"),
        ("odds 10 10 --stop-when outnumbered", "stop with fewer armies than the defender"),
        ("odds 6 5 --wear-down-to 2", "the chance to leave them 2 or fewer"),
        ("odds 10 10 --win-with 5", "the chance to win with at least 5 left"),
        ("odds 15 10 --balanced-blitz", "Balanced Blitz, in its version of 2021"),
        ("odds 20 5 3 1", "several defenders are a campaign"),
        ("odds 20 3 2 6 --leave 4 2", "leave 4 in the first territory and 2 in the second"),
        ("odds 20 3 2 6 --rules-in 3=capital", "the third territory is a capital"),
    ],
    "needed": [
        ("needed 7 --chance 80%", "attackers needed against 7"),
        ("needed 2 3 10", "the same for a path"),
        ("needed 10 --defend --chance 0.9", "defenders needed against 10"),
    ],
    "plan": [
        ("plan --mine siam=16 --take aus=2", "the best way to take a continent"),
        ("plan --mine ukraine=45 --take asia=2 china=6", "2 in each, but 6 in China"),
        ("plan --mine alaska=13 japan=9 --take kam=15 --place 3", "where to place"),
        ("plan --blank-game game.csv", "write a whole game to fill in"),
        ("plan --game game.csv --player red --place 6", "what can red do this turn?"),
        ("plan --game game.csv --player red --take africa", "one goal's full plan"),
    ],
    "roll": [
        ("roll 200 150 --seed 1", "roll a long battle; the seed repeats it"),
        ("roll 8 5 --rounds", "show every roll"),
    ],
    "table": [
        ("table 25 25", "the chance to win every battle"),
        ("table 100 100 --csv", "all columns, as CSV"),
    ],
    "rules": [("rules", "the named rules"), ("rules --rules capital+zombies", "what one rule set does")],
    "report": [
        ("report --size 100 --out big", "build the report into a folder"),
        ("report --chapters heatmaps,ribbons", "only the maps"),
    ],
}


class Last(argparse.Action):
    """Keeps an option's last value, and says so if that replaces another. Rules might be meant to add up instead."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, value: Any, flag: str | None = None) -> None:
        earlier = getattr(namespace, self.dest)
        if flag and earlier is not self.default and earlier != value:
            both = f"for both, write {flag} {quote(f'{earlier}+{value}')}"
            if flag == "--rules":
                raise ValueError(f"--rules is given twice; {both}")
            warning = f"riskstats: {flag} {quote(value)} replaces {flag} {quote(earlier)}"
            if flag == "--compare":
                warning += f"; {both}"
            print(warning, file=sys.stderr)
        setattr(namespace, self.dest, value)


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line, and an option that is given twice."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, Last)

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{' '.join(message.split())[:200]} (see {self.prog} --help)")


def _help_page(examples: list[tuple[str, str]]) -> dict[str, Any]:
    lines = [f"  riskstats {command:<35} {effect}" for command, effect in examples]
    epilog = "\n".join(["examples:", *lines])
    return {"epilog": epilog, "formatter_class": argparse.RawDescriptionHelpFormatter, "allow_abbrev": False}


def parser() -> Parser:
    top = Parser(
        prog="riskstats",
        description="Exact odds for battles in Risk.\n"
        "Attackers exclude the army that stays behind, unless you pass --on-board.",
        **_help_page([examples[0] for examples in EXAMPLES.values()]),
    )
    top.add_argument("--version", action="version", version=f"riskstats {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in SUMMARIES.items():
        command = commands.add_parser(name, help=summary, description=summary, **_help_page(EXAMPLES[name]))
        _add_options(command, name)
    return top


def _add_options(command: argparse.ArgumentParser, name: str) -> None:
    option = command.add_argument
    if name == "report":
        for parameter, text in HELP.items():
            option(as_flag(parameter), dest=parameter, metavar="VALUE", help=text.replace("%", "%%"))
        return
    if name in ARMIES:
        option("armies", nargs="+", metavar="ARMIES", help=ARMIES[name])
    option("--rules", help="names and settings joined by +; see `riskstats rules`")
    option("--json", action="store_true", help="print JSON, with the Python names as keys")
    option("--on-board", action="store_true", help="attackers include the army that stays behind")
    if name in ("odds", "needed", "roll"):
        option("--retreat-at", metavar="N", help="stop before any round with N attackers or fewer")
        option("--balanced-blitz", action="store_true", help="Global Domination's, as of 2021; not for roll")
    if name in ("odds", "roll"):
        reasons = ["outnumbered", "fewer-dice"]
        option("--stop-when", action="append", choices=reasons, help="fewer armies, or dice, than the defender")
        option("--wear-down-to", metavar="N", help="stop once N defenders or fewer are left")
    if name in ("odds", "needed"):
        option("--leave", nargs="+", metavar="N", help="armies left in each territory passed through (default: 1)")
        option("--rules-in", action="append", metavar="PLACE=RULES", help="more rules in one place, as 3=capital")
    if name == "odds":
        option("--exact", action="store_true", help="give fractions (up to 1,000 armies a side)")
        option("--win-with", metavar="N", help="also give the chance to win with N attackers or more left")
    if name == "needed":
        option("--chance", default="80%", help="80%%, 0.8 or 0,8 (default: 80%%)")
        option("--defend", action="store_true", help="find the defenders needed to hold")
    if name == "plan":
        _add_plan_options(command)
    if name == "roll":
        option("--seed", metavar="N", help="the same seed gives the same rolls")
        option("--rounds", action="store_true", help="show each roll")
    if name == "table":
        option("--csv", action="store_true", help="print CSV, which is the default when piped")


def _add_plan_options(command: argparse.ArgumentParser) -> None:
    option = command.add_argument
    option("--game", metavar="FILE", help="a CSV file of territory, owner and armies; without --take, rank the goals")
    option("--player", metavar="NAME", help="whose turn it is in that game")
    option("--blank-game", metavar="FILE", help="write a new such file, to fill in")
    for name, text in PLAN_ARMIES.items():
        option(f"--{name}", nargs="+", action="extend", metavar="NAME=N", help=text)
    option("--rules-in", nargs="+", action="extend", metavar="NAME=RULES", help="adds to --rules, as china=capital")
    option("--place", metavar="N", help="new armies to put on your territories first")
    option("--board", metavar="FILE", help="your own board: a Conquest or Domination .map file, or JSON")
    option("--balanced-blitz", action="store_true", help="the 2021 version; the game has changed since")
    option("--no-fortify", action="store_true", help="no fortifying move ends the turn")
    option("--tolerance", metavar="CHANCE", help="what a stack must add to the chance, to be used (default: 1%%)")
    option("--follow", action="store_true", help="read how each battle ended, and plan anew")


def read_command(words: list[str]) -> argparse.Namespace:
    """The options of a command line. Armies may stand between options."""
    top = parser()
    options, left_over = top.parse_known_args(_spelt_out(words))
    if left_over:
        has_flags = any(word.startswith("--") for word in left_over)
        if has_flags or options.command not in ARMIES:
            top.error(f"unrecognized arguments: {' '.join(left_over)}")
        options.armies += left_over
    return options


def _spelt_out(words: list[str]) -> list[str]:
    """The long form of `help odds`, `10 10` or `rules capital`."""
    if not words or words[0] == "help":
        words = [*words[1:2], "--help"]
    first, *rest = words
    if first[:1].isdigit():
        return ["odds", *words]
    if first == "rules" and rest and not rest[0].startswith("-"):
        return ["rules", "--rules", *rest]
    if first not in SUMMARIES and not first.startswith("-"):
        raise ValueError(f"unknown command {quote(first)}; {suggestion(first, SUMMARIES)}")
    return words
