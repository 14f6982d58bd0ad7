"""Lesson 02's ripples, on each device of its menu."""

import numpy as np
import pytest

from helpers import opencl_devices

pytestmark = pytest.mark.browser


def still_water():
    y, x = np.mgrid[:300, :640]
    height = sum(np.sin(np.hypot(x - pebble, y - 150) / 4) for pebble in (250, 390)) / 2
    return 255 * np.dstack([0.2 + 0.3 * height, 0.5 + 0.4 * height, 0.7 + 0.3 * height]).clip(0, 1)


def test_every_device_draws_the_ripples(lab):
    lab.open("02")
    lab.run_all()
    (view,) = lab.views()
    first = view.pixels()
    assert abs(first - still_water()).max() < 1.5

    menu = view.box.locator("select")
    count = menu.locator("option").count()
    assert count == len(opencl_devices())
    for index in range(1, count):
        with view.changing():
            menu.select_option(index=index)
        assert abs(view.pixels() - still_water()).max() < 1.5

    view.root.get_by_role("button", name="Play").click()
    view.wait_for_frames(view.frames() + 5)
    view.pause()
    assert (view.pixels() != first).any(axis=2).mean() > 0.5
    assert not lab.complaints()
