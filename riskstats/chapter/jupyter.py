"""Showing things in Jupyter, and seeing to it that a figure appears once.

pyplot shows a figure, and `Chapter.figure` publishes it later. In Jupyter it is enough to know that it was shown.
A build draws it only once, which spares a fifth of its time: showing a figure reserves a place, and keeps a copy as it
is then. That is drawn if the next cell ends without having published the figure.
"""

import os
from contextlib import suppress
from copy import deepcopy
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

import matplotlib.pyplot as plt
from IPython import get_ipython
from IPython.display import DisplayHandle, display
from matplotlib.figure import Figure

SHOWN: WeakSet[Figure] = WeakSet()
_places: WeakKeyDictionary[Figure, DisplayHandle] = WeakKeyDictionary()
_undrawn: dict[DisplayHandle, Figure] = {}
_due: list[DisplayHandle] = []  # the places that earlier cells reserved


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
    shell.display_formatter.mimebundle_formatter.for_type(Figure, SHOWN.add)
    if writes_files and "RISKSTATS_KERNEL" in os.environ:
        shell.display_formatter.ipython_display_formatter.for_type(Figure, _reserve_place)
        shell.events.register("post_run_cell", _fill_places)


def take_over(figure: Figure, name: str) -> bool:
    """Keep pyplot from showing a figure that is being published. Returns whether the reader sees it already."""
    plt.close(figure)
    if figure not in _places:
        return figure in SHOWN
    place = _places.pop(figure)
    _undrawn.pop(place, None)
    place.update({"text/plain": ""}, raw=True, metadata={"published_as": name})  # so the page knows whose it is
    return False


def _reserve_place(figure: Figure) -> None:
    SHOWN.add(figure)
    place = _places[figure] = display({"text/plain": ""}, raw=True, display_id=True)
    with suppress(TypeError):  # a reader's own artist may hold what cannot be copied
        figure = deepcopy(figure)
        plt.close(figure)
    _undrawn[place] = figure


def _fill_places(result: Any) -> None:
    shell: Any = get_ipython()
    reserver = shell.display_formatter.ipython_display_formatter
    reserver.pop(Figure)
    try:
        for place in list(_undrawn):
            if place in _due or not result.success:  # after a failure there may be no next cell
                place.update(_undrawn.pop(place))
    finally:
        reserver.for_type(Figure, _reserve_place)
    _due[:] = _undrawn
