"""Parameters that were changed in a notebook and saved there. They hold unless the command line gives others."""

from collections.abc import Iterable

from ..parameters import Parameters, as_flag, read
from .notebooks import Notebook


def with_saved_values(parameters: Parameters, notebooks: Iterable[Notebook]) -> Parameters:
    """The parameters, with the notebooks' values in place of the defaults."""
    saved: dict[str, object] = {}
    sources: dict[str, str] = {}  # the notebook that each value is from

    def spell(name: str) -> str:
        return f"{name} in {sources[name]}" if name in sources else as_flag(name)

    for notebook in notebooks:
        for name, value in notebook.saved(parameters.given).items():
            source = f"{notebook.name}.ipynb"
            if name in saved and _meaning(name, value, source) != _meaning(name, saved[name], sources[name]):
                raise ValueError(
                    f"{sources[name]} sets {name} = {saved[name]!r}, but {source} sets {value!r}; "
                    f"make them agree, or give {name} on the command line"
                )
            saved[name] = value
            sources[name] = source
    for name, source in sources.items():
        print(f"Using {name} = {saved[name]!r}, as saved in {source}")
    return read({**saved, **parameters.given}, spell)


def _meaning(name: str, value: object, source: str) -> object:
    """The same for "5%,50%" as for [0.05, 0.5]."""
    return getattr(read({name: value}, lambda name: f"{name} in {source}"), name)
