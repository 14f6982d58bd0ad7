"""Lesson 09's explorer in a real JupyterLab, with every picture held against NumPy."""

from dataclasses import dataclass

import numpy as np
import pytest
from matplotlib import colormaps
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

SAMPLE = 3  # every third pixel along each axis is compared


@dataclass
class Explorer:
    """What the view should show after the input so far."""

    size: tuple[int, int] = (800, 600)
    corner: complex = -2 - 1j
    step: float = 3 / 800
    iterations: int = 60
    palette: str = "grey"
    julia: bool = False
    c_real: float = -0.8
    c_imag: float = 0.16

    def reframe(self, size, step):
        centre = self.corner + self.step * complex(*self.size) / 2
        self.size, self.step, self.corner = size, step, centre - step * complex(*size) / 2

    def counts(self):
        rows = np.arange(self.size[1])[::-1][::SAMPLE, None]
        points = self.corner + self.step * (np.arange(self.size[0])[::SAMPLE] + 1j * rows)
        c = np.full_like(points, complex(self.c_real, self.c_imag)) if self.julia else points
        z = points.copy() if self.julia else np.zeros_like(points)
        counts = np.zeros(points.shape, int)
        for _ in range(self.iterations):
            inside = z.real**2 + z.imag**2 <= 4
            z[inside] = z[inside] ** 2 + c[inside]
            counts += inside
        return counts

    def colours(self):
        counts = self.counts()
        if self.palette == "grey":
            colours = np.dstack([255 * counts // self.iterations] * 3)
        else:
            colours = colormaps[self.palette](np.sqrt(counts / self.iterations), bytes=True)
        return np.where((counts < self.iterations)[..., None], colours[..., :3], 0).astype(int)

    def check(self, view):
        pixels = view.pixels()
        assert pixels.shape == (self.size[1], self.size[0], 3)
        expected = self.colours()
        assert len(np.unique(expected)) > 8, "a plain picture would prove little"
        wrong = np.abs(pixels[::SAMPLE, ::SAMPLE] - expected).max(axis=2) > 1
        assert wrong.mean() < 0.01, f"{wrong.mean():.1%} of the pixels are wrong for {self}"


def test_the_explorer_follows_every_control(lab):
    lab.page.set_viewport_size({"width": 1900, "height": 1100})
    lab.open("09")
    lab.run_all()
    assert not lab.complaints()
    (view,) = lab.views()
    explorer = Explorer()
    explorer.check(view)

    iterations, c_real, c_imag = view.sliders()
    for fraction in (0.3, 0.01, 0.1):
        explorer.iterations = int(view.slide(iterations, fraction))
        explorer.check(view)

    with view.changing():
        view.box.locator("select").select_option(label="magma")
    explorer.palette = "magma"
    explorer.check(view)

    view.drag(120, -40)
    explorer.corner -= explorer.step * complex(120, 40)
    explorer.check(view)

    # The wheel zooms about the pointer, which the browser places on a whole screen pixel.
    view.canvas.evaluate("""canvas => canvas.addEventListener("wheel", event => {
        const box = canvas.getBoundingClientRect();
        canvas.pointer = [event.clientX - box.left, box.bottom - event.clientY];
    })""")
    view.zoom(-300)
    pointer = complex(*view.canvas.evaluate("canvas => canvas.pointer"))
    closer = explorer.step / np.exp(300 / 400)
    explorer.corner += (explorer.step - closer) * pointer
    explorer.step = closer
    explorer.check(view)

    for dx, dy in [(-203, -101), (60, 130)]:  # smaller, then larger; no group divides either
        view.resize(dx, dy)
        width, height = explorer.size
        explorer.reframe((width + dx, height + dy), explorer.step * width / (width + dx))
        explorer.check(view)

    with view.changing():
        view.root.get_by_role("button", name="Reset").click()
    explorer.step = 3 / explorer.size[0]
    explorer.corner = -0.5 + 0.125j - explorer.step * complex(*explorer.size) / 2
    with view.changing():
        view.box.get_by_role("checkbox").check()
    explorer.julia = True
    explorer.check(view)
    for name, slider in [("c_real", c_real), ("c_imag", c_imag)]:
        for fraction in (0.2, 0.8):
            setattr(explorer, name, float(view.slide(slider, fraction).replace("−", "-")))
            explorer.check(view)

    view.root.get_by_role("button", name="Play").click()
    view.wait_for_frames(view.frames() + 10)
    expect(view.root).to_contain_text("frames a second")
    view.pause()
    explorer.check(view)
    assert not lab.complaints()
