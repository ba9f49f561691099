"""Imports go one way, and no module uses another's private names."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = [
    "rules",
    "dice",
    "outcome",
    "solver simulator",
    "strategy theory",
    "planner",
    "plots",
    "chapter",
    "report",
    "cli",
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
PATHS = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in ROOT.glob("riskstats/**/*.py")
}
TREES = {name: ast.parse(path.read_text(encoding="utf-8")) for name, path in PATHS.items()}


def imports(module):
    """(module, name) for all that a module takes from the package, also inside functions."""
    package = module if PATHS[module].stem == "__init__" else module.rpartition(".")[0]
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for name in (alias.name for alias in node.names if source in PATHS):
                yield (f"{source}.{name}", "") if f"{source}.{name}" in PATHS else (source, name)


GRAPH = {module: {source for source, _ in imports(module)} - {"riskstats"} for module in PATHS if module != "riskstats"}


def reached(module):
    """The top-level parts that a module imports, directly or not."""
    seen, waiting = set(), [module]
    while waiting:
        waiting += (new := GRAPH[waiting.pop()] - seen)
        seen |= new
    return {name.split(".")[1] for name in seen}


def test_there_is_no_circle():
    assert len(list(TopologicalSorter(GRAPH).static_order())) == len(GRAPH)


def test_imports_go_one_way():
    for module in GRAPH:
        if (own := module.split(".")[1]) in RANK:
            assert not {part for part in reached(module) - {own} if RANK.get(part, -1) >= RANK[own]}, module


def test_the_simulator_and_the_solver_check_each_other():
    assert "rules" in reached("riskstats.simulator")
    assert not reached("riskstats.simulator") & {"dice", "solver"}


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def test_no_module_uses_anothers_private_names():
    for module, tree in TREES.items():
        assert not [name for _, name in imports(module) if is_private(name)], module
        nodes = list(ast.walk(tree))
        own = {getattr(node, "name", None) or getattr(node, "id", None) for node in nodes}
        own |= {node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)}
        used = {node.attr for node in nodes if isinstance(node, ast.Attribute) and is_private(node.attr)}
        assert used <= own | {"_replace", "_asdict", "_fields", "_make"}, module
