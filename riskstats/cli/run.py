"""Runs a command, and prints its answer as text, JSON or CSV."""

import json
import sys
from argparse import Namespace

from ..inputs.checks import BeyondLimit
from ..outputs.tables import write_csv
from ..parameters import HELP, as_flag, read
from . import commands, plan, text


def run(options: Namespace) -> None:
    if options.command == "report":
        return _report(options)
    if options.command == "plan":
        return plan.run(options)
    try:
        answer = getattr(commands, options.command)(options)
    except BeyondLimit as error:
        if options.on_board and error.argument in ("attackers", "max_attackers"):
            raise ValueError(f"{error} (without the army that stays behind)") from None
        raise
    digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)  # whoever asks for fractions gets all their digits
    try:
        _print(answer, options)
    finally:
        sys.set_int_max_str_digits(digits)


def _print(answer: commands.Answer, options: Namespace) -> None:
    grid = answer["table"] if options.command == "table" else None
    if grid is not None and options.json:  # in blocks, or a large grid would fill the memory
        print(json.dumps(answer | {"table": []}).removesuffix("]}"), end="")
        for start in range(0, len(grid), 10_000):
            print(", " * (start > 0) + json.dumps(grid.iloc[start : start + 10_000].to_dict("records"))[1:-1], end="")
        print("]}")
    elif grid is not None and (options.csv or not sys.stdout.isatty()):
        write_csv(grid.assign(on_board="true") if options.on_board else grid, sys.stdout)
        sys.stdout.flush()
        print(f"Rules: {answer['rules']}. {text.counting(answer)}", file=sys.stderr)
    elif options.json:
        print(json.dumps(answer, default=str))
    else:
        for line in getattr(text, options.command)(answer):
            print(line)


def _report(options: Namespace) -> None:
    given = {name: value for name in HELP if (value := getattr(options, name)) is not None}
    parameters = read({"output_dir": "build"} | given, as_flag)
    from ..report.build import build

    build(parameters)
