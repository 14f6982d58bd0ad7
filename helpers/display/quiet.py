"""Keep a live view's frame requests from marking the kernel as busy.

JupyterLab redraws its status bar, toolbar and tab icon at each change between busy and idle,
which costs the browser more than showing the frame does. The idle message still goes, since
JupyterLab waits for it.
"""

import weakref
from typing import Any

from IPython import get_ipython

_comms: weakref.WeakValueDictionary[str, Any] = weakref.WeakValueDictionary()


def keep_quiet(widget: Any) -> None:
    """Does nothing on a kernel that is built differently; the view is then only slower."""
    _comms[widget.model_id] = widget
    kernel: Any = getattr(get_ipython(), "kernel", None)
    if not hasattr(kernel, "_publish_status") or "_publish_status" in vars(kernel):
        return
    publish = kernel._publish_status

    def publish_status(status: str, channel: str, *args: Any, **more: Any) -> None:
        comm = kernel.get_parent(channel).get("content", {}).get("comm_id")
        if status != "busy" or comm not in _comms:
            publish(status, channel, *args, **more)

    kernel._publish_status = publish_status
