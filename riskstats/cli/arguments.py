"""The commands, their options and their help."""

import argparse
import sys
from typing import Any, NoReturn

from .. import __version__
from ..inputs.checks import quote, suggestion
from ..parameters import HELP, as_flag
from . import plan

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
    "plan": plan.EXAMPLES,
    "roll": [
        ("roll 200 150 --seed 1", "roll a long battle; the seed repeats it"),
        ("roll 8 5 --rounds", "show every roll"),
    ],
    "table": [
        ("table 25 25", "the chance to win every battle"),
        ("table 100 100 --csv", "all columns, as CSV"),
    ],
    "rules": [("rules", "the named rules"), ("rules --rules capital+zombies", "what one rule set does")],
    "report": [("report --size 100 --out big", "build the report into a folder")],
}


class Last(argparse.Action):
    """Keeps an option's last value, and says so if that replaces another."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, value: Any, flag: str | None = None) -> None:
        if flag and (earlier := getattr(namespace, self.dest)) is not self.default and earlier != value:
            both = f"; for both, write {flag} {quote(f'{earlier}+{value}')}" if flag in ("--rules", "--compare") else ""
            print(f"riskstats: {flag} {quote(value)} replaces {flag} {quote(earlier)}{both}", file=sys.stderr)
        setattr(namespace, self.dest, value)


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line, and an option that is given twice."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, Last)

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{' '.join(message.split())[:200]} (see {self.prog} --help)")


def _page(examples: list[tuple[str, str]]) -> dict[str, Any]:
    lines = [f"  riskstats {command:<35} {effect}" for command, effect in examples]
    epilog = "\n".join(["examples:", *lines])
    return {"epilog": epilog, "formatter_class": argparse.RawDescriptionHelpFormatter, "allow_abbrev": False}


def parser() -> Parser:
    top = Parser(
        prog="riskstats",
        description="Exact odds for battles in Risk.\n"
        "Attackers exclude the army that stays behind, unless you pass --on-board.",
        **_page([examples[0] for examples in EXAMPLES.values()]),
    )
    top.add_argument("--version", action="version", version=f"riskstats {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str, armies: str = "") -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary, **_page(EXAMPLES[name]))
        if armies:
            sub.add_argument("armies", nargs="+", metavar="ARMIES", help=armies)
        if name != "report":
            sub.add_argument("--rules", help="names and settings joined by +; see `riskstats rules`")
            sub.add_argument("--json", action="store_true", help="print JSON, with the Python names as keys")
            sub.add_argument("--on-board", action="store_true", help="attackers include the army that stays behind")
        option = sub.add_argument
        if name in ("odds", "needed", "roll"):
            option("--retreat-at", metavar="N", help="stop before any round with N attackers or fewer")
            option("--balanced-blitz", action="store_true", help="Global Domination's, as of 2021; not for roll")
        if name in ("odds", "roll"):
            reasons = ["outnumbered", "fewer-dice"]
            option("--stop-when", action="append", choices=reasons, help="fewer armies, or dice, than the defender")
            option("--wear-down-to", metavar="N", help="stop once N defenders or fewer are left")
        if name in ("odds", "needed"):
            option("--leave", nargs="+", metavar="N", help="armies left in each territory passed through (default: 1)")
            option("--rules-in", action="append", metavar="PLACE=RULES", help="rules for one territory, as 3=capital")
        return sub

    odds = command("odds", "the odds of a battle or a campaign", "the attackers, then each territory's defenders")
    odds.add_argument("--exact", action="store_true", help="give fractions (up to 1,000 armies a side)")
    odds.add_argument("--win-with", metavar="N", help="also give the chance to win with N attackers or more left")
    needed = command(
        "needed",
        "the fewest armies that reach a chance",
        "each territory's defenders; with --defend, the attackers",
    )
    needed.add_argument("--chance", default="80%", help="80%%, 0.8 or 0,8 (default: 80%%)")
    needed.add_argument("--defend", action="store_true", help="find the defenders needed to hold")
    plan.add_arguments(command("plan", "the best plan for a turn; armies are always as on the board"))
    roll = command("roll", "roll a battle for the players", "the attackers and the defenders")
    roll.add_argument("--seed", metavar="N", help="the same seed gives the same rolls")
    roll.add_argument("--rounds", action="store_true", help="show each roll")
    table = command("table", "every battle up to a size", "the most attackers and the most defenders")
    table.add_argument("--csv", action="store_true", help="print CSV, which is the default when piped")
    command("rules", "the named rules and what each does")
    report = command("report", "build report.html, figures/ and data/")
    for name, text in HELP.items():
        report.add_argument(as_flag(name), dest=name, metavar="VALUE", help=text.replace("%", "%%"))
    return top


def read_command(words: list[str]) -> argparse.Namespace:
    """The options of a command line. Armies may stand between options, and armies alone ask for `odds`."""
    if not words or words[0] == "help":
        words = [*words[1:2], "--help"]
    if words[0][:1].isdigit():
        words = ["odds", *words]
    elif words[0] == "rules" and words[1:] and not words[1].startswith("-"):
        words = ["rules", "--rules", *words[1:]]
    elif words[0] not in EXAMPLES and not words[0].startswith("-"):
        raise ValueError(f"unknown command {quote(words[0])}; {suggestion(words[0], EXAMPLES)}")
    top = parser()
    options, rest = top.parse_known_args(words)
    if rest and (not hasattr(options, "armies") or any(word.startswith("--") for word in rest)):
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        options.armies += rest
    return options
