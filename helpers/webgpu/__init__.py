"""WGSL on the browser's GPU: `%load_ext helpers.webgpu` gives `%%wgsl` and `%%browser`."""

from typing import Any

from helpers.webgpu.bridge import WebGPUError, adapter, report
from helpers.webgpu.shaders import Shader, compile_wgsl
from helpers.webgpu.view import canvas

__all__ = ["Shader", "WebGPUError", "adapter", "canvas", "compile_wgsl", "report"]


def load_ipython_extension(ipython: Any) -> None:
    from helpers.webgpu import magics

    magics.register(ipython)
