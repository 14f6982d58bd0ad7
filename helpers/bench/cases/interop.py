"""One Mandelbrot frame, from the launch of an OpenCL kernel until an OpenGL texture holds it."""

from typing import Any, ClassVar

import numpy as np

from helpers.bench.cases.mandelbrot import View
from helpers.bench.model import Entry, Job, Problem, Size, rung
from helpers.bench.rig import Rig, up
from helpers.devices import gl_context

LIMIT = 60
FILE = "interop/frame.cl"


class Interop(Problem):
    SIZES: ClassVar = {
        "tiny": (90, 160),
        "small": (1080, 1920),
        "medium": (2160, 3840),
        "large": (2160, 3840),
    }
    AWKWARD: ClassVar = [(1, 1), (75, 131)]

    def __init__(self, rig: Rig, size: Size, rng: np.random.Generator) -> None:
        super().__init__(rig, size, rng)
        self.view = View(size, -2.0, 3.0, LIMIT, rng)
        self.greys = np.where(self.view.counts < LIMIT, 255 * self.view.counts // LIMIT, 0)

    def correct(self, result: Any) -> bool:
        """Close to float64, and to the last byte what the kernel writes in an ordinary buffer."""
        alone = self.alone(FILE)
        alone.run()
        return self.view.agrees(result[..., 0], self.greys) and np.array_equal(
            result, alone.result()
        )

    def _launcher(self, name: str, pixels: Any, queue: Any = None) -> Any:
        rig, (height, width), side = self.rig, self.size, self.rig.side()
        kernel, groups = rig.kernels(FILE, queue)[name], [up(width, side), up(height, side)]
        return rig.launcher(
            kernel, groups, [side, side], pixels, *self.view.arguments(), queue=queue
        )

    def alone(self, file: str) -> Job:
        pixels = self.rig.output(4 * self.size[0] * self.size[1])
        run = self.rig.in_turn(self._launcher("frame_to_buffer", pixels))
        return Job(run, self.rig.reader(pixels, (*self.size, 4), np.uint8))

    def by_route(self, route: str, direct: bool = False) -> Job:
        """Through a pixel buffer or, if `direct`, by sharing the texture itself."""
        gl, (height, width) = gl_context(), self.size
        self.rig.device  # noqa: B018  (explains a pyopencl that does not load)
        from helpers.interop import connect

        link = connect(route)
        texture = gl.texture((width, height), 4, bytes(4 * width * height))
        pixels = link.image(texture) if direct else link.buffer(4 * width * height)
        name = "frame_to_image" if direct else "frame_to_buffer"
        launch = self._launcher(name, pixels.cl, link.queue)

        def run() -> None:  # each frame ends with gl.finish(), so the next may acquire at once
            pixels.acquire()
            launch()
            pixels.release()
            link.queue.finish()
            if not direct:
                texture.write(pixels.gl)
            gl.finish()

        gl.finish()
        return Job(run, lambda: np.frombuffer(texture.read(), np.uint8).reshape(height, width, 4))

    @classmethod
    def entries(cls, rig: Rig) -> list[Entry]:
        def route(name: str, way: str, direct: bool = False) -> Entry:
            return Entry(name, lambda problem: problem.by_route(way, direct), FILE)

        return [
            *(route(name, name) for name in ("copy", "mapped", "shared")),
            route("texture", "shared", direct=True),
            rung("kernel_alone", FILE, cls.alone),
        ]
