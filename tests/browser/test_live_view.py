"""The live view in a real JupyterLab, on a shader whose pixels spell out its inputs."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from tools.browser import slide

pytestmark = pytest.mark.browser

SET_UP = """%load_ext helpers
import time
import ipywidgets, numpy as np
from helpers import Plane, gl_context, live
gl = gl_context()
calls = 0

def draw(frame, red=0):
    global calls
    calls += 1
    if red == 200:
        raise ValueError("<b>too red</b>")
    camera = frame.camera or Plane(0, 0, 100)
    texture = gl.texture((frame.width, frame.height), 4)
    texture.bind_to_image(0)
    fill["colour"] = np.array([red, 100 + camera.x, camera.width, 255]) / 255
    fill.run(frame.width, frame.height)
    gl.memory_barrier()
    return texture"""
SHADER = """%%glsl fill
#version 430
layout(local_size_x = 1) in;
layout(rgba8, binding = 0) writeonly uniform image2D image;
uniform vec4 colour;
void main() { imageStore(image, ivec2(gl_GlobalInvocationID.xy), colour); }"""
VIEW = """live(draw, size=(200, 100), alt="A flat colour", camera=Plane(0, 0, 100),
     controls={"red": ipywidgets.IntSlider(10, max=200)})"""
PLAYING = "live(draw, size=(64, 64), play=True)"
CALLS = "print(calls)"


def colour(view):
    pixels = view.pixels()
    assert (pixels == pixels[0, 0]).all()
    return pixels[0, 0].tolist()


def start(lab, *cells):
    path = lab.new([SET_UP, SHADER, *cells])
    lab.run_all()
    return path


def is_idle(lab, cell):
    lab.page.wait_for_timeout(500)
    lab.run(cell)
    before = lab.output(cell)
    lab.page.wait_for_timeout(700)
    lab.run(cell)
    return lab.output(cell) == before != ""


@pytest.mark.parametrize("subshells", ["disabled", "perCommTarget"])
def test_right_after_twelve_slider_moves_in_two_views(lab, subshells):
    lab.new([SET_UP, SHADER, VIEW, VIEW])
    kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
    assert lab.page.evaluate(f"{kernel}.commsOverSubshells") == "disabled"
    lab.page.evaluate(f"{kernel}.commsOverSubshells = '{subshells}'")
    lab.run_all()
    views = lab.views(2)
    for move in range(12):
        view = views[move > 9]
        red = view.slide(view.sliders()[0], 0.15 + 0.06 * move)
        assert colour(view) == [int(red), 100, 100]
    assert colour(views[0]) != colour(views[1])
    assert not lab.complaints()


def test_drag_zoom_resize_reset_and_error(lab):
    start(lab, VIEW)
    [view] = lab.views()
    view.drag(40, 0)
    assert colour(view) == [10, 80, 100]
    view.zoom(-400)
    assert colour(view)[2] == round(100 / np.e)
    view.resize(30, 20)
    assert view.pixels().shape == (120, 230, 3)
    with view.changing():
        view.root.get_by_role("button", name="Reset").click()
    assert colour(view) == [10, 100, 100]
    slide(view.sliders()[0], 1.0)
    expect(view.root.locator(".gpu-view-error")).to_contain_text("ValueError: <b>too red</b>")
    red = view.slide(view.sliders()[0], 0.5)
    assert colour(view)[0] == int(red)
    expect(view.root.locator(".gpu-view-error")).to_be_hidden()


def test_a_view_is_freed_also_without_the_magics(lab):
    view = "views.append(live(lambda frame: np.eye(9), size=(64, 64)))"
    states = "print([view.comm is not None for view in views])"
    lab.new(["import numpy as np\nfrom helpers import live\nviews = []", view, states])
    for index in (0, 1, 1, 1, 2):
        lab.run(index)
    expect(lab.cell(2)).to_contain_text("[False, False, True]")


def test_paused_superseded_and_cleared_views_do_no_work(lab):
    start(lab, PLAYING, CALLS)
    lab.views()[0].wait_for_frames(5)
    expect(lab.views()[0].root).to_contain_text("frames a second")
    assert not is_idle(lab, 3)
    lab.run(2)
    [view] = lab.views()
    view.wait_for_frames(3)
    view.pause()
    assert is_idle(lab, 3)
    with view.changing():
        view.root.get_by_role("button", name="Play").click()
    lab.command("notebook:clear-all-cell-outputs")
    assert is_idle(lab, 3)


def test_a_learners_own_interact_reads_gl(lab):
    own = """from helpers.display.view import Frame
@ipywidgets.interact(red=(0, 100))
def _(red):
    print("read", draw(Frame(4, 4), red).read()[0], "end")"""
    start(lab, own)
    slider = lab.page.locator(".widget-slider")
    for fraction in (0.2, 0.9, 0.4, 0.7):
        slide(slider, fraction)
        value = slider.locator(".widget-readout").inner_text()
        expect(lab.cell(2)).to_contain_text(f"read {value} end", timeout=30_000)


def test_kernel_cells_are_coloured_as_c(lab):
    start(lab)
    cells = "jupyterapp.shell.currentWidget.content.widgets"
    assert lab.page.evaluate(f"{cells}[1].model.mimeType") == "text/x-csrc"
    assert "python" in lab.page.evaluate(f"{cells}[0].model.mimeType")
    expect(lab.cell(1).locator(".cm-content")).to_have_attribute("data-language", "cpp")


def test_reload_restart_and_the_saved_still(lab):
    path = start(lab, VIEW)
    [view] = lab.views()
    view.drag(40, 0)
    assert colour(view) == [10, 80, 100]
    lab.command("docmanager:save")
    assert "image/png" in json.loads(path.read_bytes())["cells"][2]["outputs"][0]["data"]

    lab.page.reload()
    lab.wait_for_kernel()
    [view] = lab.views()
    assert colour(view) == [10, 80, 100]

    lab.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.wait_for_kernel()
    lab.page.reload()
    lab.wait_for_kernel()
    expect(lab.page.get_by_alt_text("A flat colour")).to_be_visible(timeout=60_000)
    lab.run_all()
    assert colour(lab.views()[0]) == [10, 100, 100]
