"""Free a cell's widgets and figures when it is run again or deleted.

ipywidgets holds every widget for ever, and with it its callbacks and their GPU memory.
"""

import gc
from typing import Any, TypeVar

from ipywidgets import Widget
from ipywidgets.widgets.widget import _instances as open_widgets

W = TypeVar("W", bound=Widget)


class _Owners:
    def __init__(self, ipython: Any) -> None:
        self._ipython = ipython
        self._made_by: dict[str, set[str]] = {}
        self._cell = ""
        self._open_before: set[str] = set()

    def _deleted_cells(self) -> list[str]:
        kernel = getattr(self._ipython, "kernel", None)
        return kernel.get_parent().get("metadata", {}).get("deletedCells", []) if kernel else []

    def before(self, info: Any) -> None:
        self._cell = info.cell_id or info.raw_cell
        again = self._cell in self._made_by
        for cell in (self._cell, *self._deleted_cells()):
            for model_id in self._made_by.pop(cell, ()):
                if widget := open_widgets.get(model_id):
                    widget.close()
        if again:  # Python collects by the number of objects, and figures are few and large
            gc.collect()
        self._open_before = set(open_widgets)

    def after(self, _result: object) -> None:
        if self._cell:
            self._made_by[self._cell] = set(open_widgets) - self._open_before
        self._cell = ""

    def adopt(self, widget: Widget) -> None:
        self._open_before.discard(widget.model_id)


_owners: _Owners | None = None


def watch_cells(ipython: Any) -> None:
    global _owners
    if _owners is None and ipython is not None:
        _owners = _Owners(ipython)
        ipython.events.register("pre_run_cell", _owners.before)
        ipython.events.register("post_run_cell", _owners.after)


def own(widget: W) -> W:
    """Tie a widget to the running cell, also in a notebook that has not loaded the magics."""
    from IPython import get_ipython

    watch_cells(get_ipython())
    if _owners is not None:
        _owners.adopt(widget)
    return widget
