"""Runs a command. Most have a module whose `answer` computes it as data, and whose `lines` lay that out."""

import atexit
import gc
import json
import sys
from argparse import Namespace

from .. import parameters
from ..inputs.checks import BeyondLimit
from . import needed, odds, roll, rules, table
from .question import Answer, Question

MODULES = {"odds": odds, "needed": needed, "roll": roll, "table": table, "rules": rules}


def run(options: Namespace) -> None:
    if options.command == "report":
        return _report(options)
    if options.command == "plan":
        from . import plan  # only now, so that the other commands start sooner

        return plan.run(options)
    try:
        answer = MODULES[options.command].answer(Question(options))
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


def _print(answer: Answer, options: Namespace) -> None:
    is_table = options.command == "table"
    if is_table and options.json:
        table.print_json(answer)
    elif is_table and (options.csv or not sys.stdout.isatty()):
        table.print_csv(answer)
    elif options.json:
        print(json.dumps(answer, default=str))
    else:
        for line in MODULES[options.command].lines(answer):
            print(line)


def _report(options: Namespace) -> None:
    given = {"output_dir": "build"}
    for name in parameters.HELP:
        if getattr(options, name) is not None:
            given[name] = getattr(options, name)
    checked = parameters.read(given, parameters.as_flag)
    gc.set_threshold(100_000)  # a build makes many small objects, and little garbage
    atexit.register(gc.freeze)  # or Python searches all that a build has loaded for garbage, only to exit
    from ..report.build import build  # slow, so a wrong parameter is refused first

    build(checked)
