"""Showing things in Jupyter, and seeing to it that a figure appears once.

pyplot shows a figure, and `Chapter.figure` publishes it later. In Jupyter it is enough to know that it was shown.
In a build, pyplot only reserves a place for it, which is filled if the next cell does not publish the figure.
"""

import os
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

import matplotlib.pyplot as plt
from IPython import get_ipython
from IPython.display import DisplayHandle, display
from matplotlib.figure import Figure

_shown: WeakSet[Figure] = WeakSet()
_places: WeakKeyDictionary[Figure, DisplayHandle] = WeakKeyDictionary()
_undrawn: list[tuple[Figure, DisplayHandle]] = []


def show(content: dict[str, Any], plain: object, metadata: Any = None) -> None:
    """Rich content in Jupyter, and `plain` in a script."""
    if get_ipython():
        display(content, raw=True, metadata=metadata)
    else:
        print(plain)


def watch_figures(writes_files: bool) -> None:
    """From now on, take note of each figure that is shown."""
    shell: Any = get_ipython()
    if shell is None:
        return
    shell.display_formatter.mimebundle_formatter.for_type(Figure, _shown.add)
    if writes_files and "RISKSTATS_KERNEL" in os.environ:
        shell.display_formatter.ipython_display_formatter.for_type(Figure, _reserve_place)
        shell.events.register("pre_run_cell", _before_cell)
        shell.events.register("post_run_cell", _after_cell)


def take_over(figure: Figure) -> bool:
    """Keep pyplot from showing a figure that is being published. Returns whether the reader sees it already."""
    plt.close(figure)
    if figure not in _places:
        return figure in _shown
    place = _places.pop(figure)
    if (figure, place) in _undrawn:
        _undrawn.remove((figure, place))
    place.update({"text/plain": ""}, raw=True)
    return False


def _reserve_place(figure: Figure) -> None:
    _places[figure] = display({"text/plain": ""}, raw=True, display_id=True)
    _undrawn.append((figure, _places[figure]))
    shell: Any = get_ipython()
    if "display(" in shell.get_parent()["content"]["code"]:  # the cell may go on to change the figure
        _fill_places()


def _before_cell(cell: Any) -> None:
    if "chapter.figure(" not in cell.raw_cell:
        _fill_places()


def _after_cell(result: Any) -> None:
    if not result.success:  # there may be no next cell
        _fill_places()


def _fill_places() -> None:
    shell: Any = get_ipython()
    reserver = shell.display_formatter.ipython_display_formatter
    reserver.pop(Figure)
    try:
        while _undrawn:
            figure, place = _undrawn.pop()
            place.update(figure)
    finally:
        reserver.for_type(Figure, _reserve_place)
