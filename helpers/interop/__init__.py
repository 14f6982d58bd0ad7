"""Let OpenCL write memory that OpenGL reads, by the best of three routes.

Every route follows one protocol::

    gl.finish(); pixels.acquire(); kernel(link.queue, ..., pixels.cl)
    pixels.release(); link.queue.finish(); texture.write(pixels.gl)
"""

from helpers.interop.link import ROUTES, Link, available_routes, connect
from helpers.interop.sharing import context_properties

__all__ = ["ROUTES", "Link", "available_routes", "connect", "context_properties"]
