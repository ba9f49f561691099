"""Imports go one way, and no module uses another's private names."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

import riskstats as rs

ROOT = Path(__file__).parents[1]
LAYERS = [
    ["inputs"],
    ["outputs"],
    ["rules"],
    ["dice", "parameters"],
    ["outcome"],
    ["solver", "simulator"],
    ["strategy", "theory"],
    ["planner"],
    ["plots"],
    ["chapter"],
    ["report"],
    ["cli"],
    ["__main__"],
]
RANK = {part: rank for rank, parts in enumerate(LAYERS) for part in parts}


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


PATHS = {module_name(path): path for path in ROOT.glob("riskstats/**/*.py")}
SOURCES = {module: path.read_text(encoding="utf-8") for module, path in PATHS.items()}


def home(source, name):
    """The module that `source.name` stands for, or comes from."""
    if f"{source}.{name}" in PATHS:
        return f"{source}.{name}"
    if source == "riskstats" and name in rs.__all__:
        return getattr(rs, name).__module__
    return source


def uses(module, text):
    """(module, name) for all that a module takes from the package, by either kind of import, also in functions."""
    package = module if PATHS[module].stem == "__init__" else module.rpartition(".")[0]
    nodes = list(ast.walk(ast.parse(text)))
    package_aliases = set()
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((home(source, alias.name), alias.name) for alias in node.names if source in PATHS)
        elif isinstance(node, ast.Import):
            for alias in node.names:
                if alias.name in PATHS:
                    yield alias.name, ""
                    package_aliases.add(alias.asname if alias.asname and alias.name == "riskstats" else "riskstats")
    for node in nodes:
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) in package_aliases:
            yield home("riskstats", node.attr), node.attr


def imported(module, text):
    return {source for source, _ in uses(module, text)} - {"riskstats"}


GRAPH = {module: imported(module, text) for module, text in SOURCES.items() if module != "riskstats"}


def part(module):
    return module.split(".")[1]


def reached(graph, module):
    """The top-level parts that a module imports, directly or not."""
    seen = set()
    waiting = [module]
    while waiting:
        new = graph[waiting.pop()] - seen
        waiting += new
        seen |= new
    return set(map(part, seen))


def parts_reached_by_the_simulator(graph):
    return set().union(*(reached(graph, module) for module in graph if part(module) == "simulator"))


def test_there_is_no_circle():
    assert len(list(TopologicalSorter(GRAPH).static_order())) == len(GRAPH)


def test_imports_go_one_way():
    for module in GRAPH:
        for other in reached(GRAPH, module) - {part(module)}:
            assert RANK[other] < RANK[part(module)], f"{module} reaches {other}"


def test_the_simulator_and_the_solver_check_each_other():
    parts = parts_reached_by_the_simulator(GRAPH)
    assert "rules" in parts
    assert not parts & {"dice", "solver"}


@pytest.mark.parametrize(
    "fault",
    [
        "import riskstats as rs; rs.battle(1, 1)",
        "import riskstats; riskstats.solver.battle(1, 1)",
        "import riskstats.solver.forward",
        "import riskstats.solver as exact",
        "import riskstats.rules; riskstats.grid(1, 1)",
        "from riskstats import battle",
        "from .. import win_chance",
        "def later():\n    from ..solver import grid",
    ],
)
def test_a_planted_use_of_the_solver_is_seen(fault):
    module = "riskstats.simulator.many"
    planted = GRAPH | {module: imported(module, SOURCES[module] + fault)}
    assert "solver" in parts_reached_by_the_simulator(planted)


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def test_no_module_uses_anothers_private_names():
    for module, text in SOURCES.items():
        assert not [name for _, name in uses(module, text) if is_private(name)], module
        own = {"_replace", "_asdict", "_fields", "_make"}  # of named tuples
        used = set()
        for node in ast.walk(ast.parse(text)):
            own.add(getattr(node, "name", None) or getattr(node, "id", None))
            if isinstance(node, ast.Attribute) and is_private(node.attr):
                (own if isinstance(node.ctx, ast.Store) else used).add(node.attr)
        assert used <= own, module
