"""The commands, their options and their help."""

import argparse
import re
from typing import Any, NoReturn

from .. import __version__
from .._checks import quote, suggestion
from .._parameters import HELP, as_flag
from .._parsing import whole_number

EXAMPLES = {
    "odds": [
        ("odds 10 10", "chance, survivors, quantiles and a histogram"),
        ("odds 11v10 --on-board", "the same battle, counted as on the board"),
        ("odds 11 5 --retreat-at 7", "stop with 7 armies or fewer"),
        ("odds 20 5 3 1", "several defenders are a campaign"),
    ],
    "needed": [
        ("needed 7 --chance 80%", "attackers needed against 7"),
        ("needed 2 3 10", "the same for a path"),
        ("needed 10 --defend --chance 0.9", "defenders needed against 10"),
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
    "report": [("report --size 100 --out big", "build the report into a folder")],
}


class Parser(argparse.ArgumentParser):
    """Reports a mistake in one line."""

    def error(self, message: str) -> NoReturn:
        if unknown := re.match(r"argument COMMAND: invalid choice: '(.*?)'", message):
            raise ValueError(f"unknown command {quote(unknown[1])}; {suggestion(unknown[1], EXAMPLES)}")
        raise ValueError(f"{' '.join(message.split())[:200]} (see {self.prog} --help)")


def _page(examples: list[tuple[str, str]]) -> dict[str, Any]:
    lines = [f"  riskstats {command:<33} {effect}" for command, effect in examples]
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
            sub.add_argument(
                "--on-board",
                action="store_true",
                help="counts of attackers include the army that stays behind",
            )
        if name in ("odds", "roll"):
            sub.add_argument("--retreat-at", metavar="N", help="stop before any round with N attackers or fewer")
        return sub

    odds = command("odds", "the odds of a battle or a campaign", "the attackers, then each territory's defenders")
    odds.add_argument("--exact", action="store_true", help="give fractions (up to 1,000 armies a side)")
    needed = command(
        "needed",
        "the fewest armies that reach a chance",
        "each territory's defenders; with --defend, the attackers",
    )
    needed.add_argument("--chance", default="80%", help="80%%, 0.8 or 0,8 (default: 80%%)")
    needed.add_argument("--defend", action="store_true", help="find the defenders needed to hold")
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
    elif words[0][:1].isdigit():
        words = ["odds", *words]
    top = parser()
    options, rest = top.parse_known_args(words)
    if rest and (not hasattr(options, "armies") or any(word.startswith("--") for word in rest)):
        top.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        options.armies += rest
    return options


def read_armies(words: list[str]) -> list[int]:
    """Numbers of armies from words such as "10v10", "10 vs. 10" or "1,000"."""
    numbers = []
    for piece in re.split(r"(?i)\s|(?<![a-z])(?:against|versus|vs\.?|v\.?|x)(?![a-z])", " ".join(words)):
        piece = piece.rstrip(",")
        if re.fullmatch(r"0[0-9]{2}", piece):
            raise ValueError(f"armies {quote(piece)} is ambiguous: write thousands with no space, as 1000")
        if re.fullmatch(r"[0-9]+(,[0-9]{1,2})+", piece):
            raise ValueError(f"armies {quote(piece)} is ambiguous: a comma marks thousands; put spaces between numbers")
        if piece.endswith("%"):
            raise ValueError(f"armies cannot be {quote(piece)}; give `needed` a chance with --chance")
        if piece:
            numbers.append(whole_number("armies", piece))
    return numbers
