"""The notebooks as essays: typed prose whose numbers the cells print, and code that a reader can see."""

import ast
import code
import re
from contextlib import redirect_stdout
from io import StringIO
from itertools import pairwise

import pytest
from chapters import cells_of, printed_by

from riskstats.report.notebooks import CHAPTERS, tags

pytestmark = pytest.mark.parametrize("chapter", CHAPTERS)

NUMBER = r"(?<![\w.,])\d+(?:,\d{3})*(?:\.\d+)?%?"
NO_RESULTS = [
    r"\]\([^)]*\)",  # a link's target
    r"(?s:```.*?```)|`[^`]*`",  # code
    r"\b(?:19|20)\d\d\b(?!%)",  # a year
]


def quoted_numbers(markdown):
    """The chances and decimals, and outside formulas the whole numbers above ten."""
    text = re.sub("|".join(NO_RESULTS), " ", markdown)
    words = re.sub(r"(?s)\$\$.*?\$\$|\$.*?\$", " ", text)
    chances_and_decimals = {number for number in re.findall(NUMBER, text) if re.search(r"[.%]", number)}
    whole = {number for number in re.findall(NUMBER, words) if re.fullmatch(r"[\d,]+", number)}
    return chances_and_decimals | {number for number in whole if int(number.replace(",", "")) > 10}


def sections(cells):
    """The cells from each `##` heading to the next, without the exercises."""
    found = [[]]
    for cell in cells:
        if cell.source.startswith("## "):
            found.append([])
        if "exercise" not in tags(cell):
            found[-1].append(cell)
    return [section for section in found if section]


def test_each_quoted_number_is_printed_in_its_section(chapter):
    """A whole number may also be one that the section's code is given, such as the size of a battle."""
    missing = []
    for section in sections(cells_of(chapter)):
        known = set(re.findall(NUMBER, " ".join(map(printed_by, section))))
        source = " ".join(cell.source for cell in section if cell.cell_type == "code")
        known |= {f"{int(number):,}" for number in re.findall(r"(?<![\w.])\d[\d_]*(?![\w.])", source)}
        for cell in section:
            if cell.cell_type == "markdown" and "notebook-only" not in tags(cell):
                missing += [(number, cell.source[:40]) for number in quoted_numbers(cell.source) - known]
    assert not missing


def test_only_answers_are_hidden_and_each_follows_an_empty_cell(chapter):
    for before, cell in pairwise(cells_of(chapter)):
        assert "hide-code" not in tags(cell)
        is_hidden = cell.metadata.get("jupyter", {}).get("source_hidden", False)
        is_answer = cell.cell_type == "code" and "exercise" in tags(cell) and bool(cell.source)
        assert is_hidden == is_answer
        if is_answer:
            assert (before.cell_type, before.source, tags(before)) == ("code", "", {"exercise"})


def test_each_section_has_a_paragraph_of_its_own_under_any_rules(chapter):
    for heading, *_ in sections(cells_of(chapter)):
        assert not tags(heading)
        assert len(heading.source.partition("\n")[2].split()) >= 10, heading.source


def test_a_paragraph_for_the_classic_game_says_so(chapter):
    """papermill's copy of a notebook keeps it, whatever the rules."""
    for cell in cells_of(chapter):
        if cell.cell_type == "markdown" and tags(cell) == {"classic"}:
            assert "classic" in cell.source, cell.source


def test_no_caption_or_description_names_a_color(chapter):
    for cell in cells_of(chapter):
        for output in cell.get("outputs", []):
            block = output.get("metadata", {}).get("riskstats", {})
            words = f"{block.get('caption')} {block.get('alt')}"
            assert not re.findall(r"(?i)\b(?:red|blue|purple|green|gold|gray|darker|lighter)\b", words), words


class Prompt(code.InteractiveConsole):
    """The `python` prompt. It raises errors, and keeps the statements that it was given."""

    def __init__(self):
        super().__init__({"__name__": "__main__"})
        self.statements = []

    def runsource(self, source, *arguments, **options):
        wants_more = super().runsource(source, *arguments, **options)
        if not wants_more:
            self.statements += ast.parse(source).body
        return wants_more

    def showtraceback(self, *arguments, **options):
        raise

    showsyntaxerror = showtraceback


def test_an_example_runs_alone_at_the_prompt(chapter):
    for cell in cells_of(chapter):
        if "example" in tags(cell):
            prompt = Prompt()
            with redirect_stdout(StringIO()) as output:
                for line in [*cell.source.splitlines(), ""]:
                    prompt.push(line)
            assert list(map(ast.dump, prompt.statements)) == list(map(ast.dump, ast.parse(cell.source).body))
            assert output.getvalue().strip() == printed_by(cell).strip() != ""
