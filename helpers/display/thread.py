"""Which thread calls OpenGL.

A context is current on one thread. JupyterLab may deliver a widget's events on another, where GL
silently reads zeros, so drawing is handed to the thread that ran the cell.
"""

import asyncio
import threading
from collections.abc import Callable


class HomeThread:
    """The thread on which this object was made."""

    def __init__(self) -> None:
        self._thread = threading.current_thread()
        try:
            self._loop: asyncio.AbstractEventLoop | None = asyncio.get_running_loop()
        except RuntimeError:
            self._loop = None

    def call(self, work: Callable[[], None]) -> None:
        if self._loop is None or threading.current_thread() is self._thread:
            work()
        else:
            self._loop.call_soon_threadsafe(work)
