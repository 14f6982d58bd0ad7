"""CUDA for lesson 17: `%load_ext helpers.cuda` gives `%%cuda` and `%%nvidia`.

Nothing here imports CuPy or cuda-bindings until it is needed, so it loads on any machine.
"""

from typing import Any

from helpers.cuda.device import CudaError, check, report

__all__ = ["CudaError", "check", "report"]


def load_ipython_extension(ipython: Any) -> None:
    from helpers.cuda.magics import CudaMagics

    ipython.register_magics(CudaMagics)
