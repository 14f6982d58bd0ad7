"""The lessons' kernels, verified and timed beside libraries; and what a real GPU made of them."""

from helpers.bench.files import kernel_source, recorded
from helpers.bench.plots import plot_ladder

__all__ = ["kernel_source", "plot_ladder", "recorded"]
