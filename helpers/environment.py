"""Settings that the drivers read as they load, and a way to catch what they print."""

import os
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SYSTEM_EGL_VENDORS = ["/etc/glvnd/egl_vendor.d", "/usr/share/glvnd/egl_vendor.d"]


def prepare() -> None:
    """Call before the first use of either API. A setting that the user made stands."""
    # pyopencl's own cache prints tracebacks on some drivers, and the drivers cache anyway.
    os.environ.setdefault("PYOPENCL_NO_CACHE", "1")
    # Intel's compiler writes a log even when all is well.
    warnings.filterwarnings("ignore", message="Non-empty compiler output")

    # conda's EGL loader does not search its own environment. The system's folders come
    # first, so that a real GPU wins.
    own_vendors = Path(sys.prefix, "share", "glvnd", "egl_vendor.d")
    if own_vendors.is_dir():
        folders = os.pathsep.join([*SYSTEM_EGL_VENDORS, str(own_vendors)])
        os.environ.setdefault("__EGL_VENDOR_LIBRARY_DIRS", folders)


@contextmanager
def driver_stderr() -> Iterator[list[str]]:
    """Keep what C code writes to stderr off the screen. The list gets its lines on exit."""
    lines: list[str] = []
    try:
        # Not closed by `with`: a full disk must cost the capture only, not the caller's work.
        sink = tempfile.TemporaryFile()  # noqa: SIM115
        saved = os.dup(2)
    except OSError:
        yield lines
        return
    try:
        os.dup2(sink.fileno(), 2)
        yield lines
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        with sink, suppress(OSError):
            sink.seek(0)
            lines.extend(sink.read().decode(errors="replace").splitlines())
