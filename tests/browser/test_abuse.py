"""What learners really do to a notebook, done to a real JupyterLab."""

import json
import re
from contextlib import ExitStack

import psutil
import pytest
from playwright.sync_api import expect

from helpers.checking import exercise
from tools.browser import NOTEBOOK, Lab

pytestmark = pytest.mark.browser

SET_UP = """%load_ext helpers
import time
import ipywidgets, numpy as np, pyopencl as cl
from helpers import gl_context, interop, live, xray
gl, link = gl_context(), interop.connect()
ctx, queue = link.ctx, link.queue"""
KERNEL = "%%opencl\nkernel void fill(global uint *p) { p[get_global_id(0)] = 0xff804020; }"
SHADER = "%%glsl nothing\n#version 430\nlayout(local_size_x = 1) in;\nvoid main() {}"
HEAVY = """def make():
    pixels, texture = link.buffer(4 << 18), gl.texture((512, 512), 4)

    def draw(frame, k):
        gl.finish()
        pixels.acquire()
        fill(queue, (1 << 18,), None, pixels.cl)
        pixels.release()
        queue.finish()
        texture.write(pixels.gl)
        return texture

    return draw

if not (turns := globals().get("turns", 0) + 1) % 4:
    display(xray.opencl(fill, (64,), (32,), np.zeros(64, np.uint32)))
live(make(), size=(128, 128), controls={"k": ipywidgets.IntSlider()})"""


def cells_of(lab):
    return lab.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")


def test_memory_is_flat_over_200_runs_of_a_cell(lab):
    lab.new([SET_UP, KERNEL, SHADER, HEAVY])
    lab.run_all()
    [kernel] = lab.server.kernels()
    for _ in range(5):
        lab.run(3)
    before = kernel.memory_info().rss
    for turn in range(200):
        for index in [3] if turn % 3 else [1, 2, 3]:
            lab.run(index)
    assert kernel.memory_info().rss - before < 50 * 2**20
    [view] = lab.views()
    assert view.pixels()[0, 0].tolist() == [0x20, 0x40, 0x80]
    assert not lab.complaints()


def test_an_interrupt_pauses_an_animation_and_play_resumes_it(lab):
    slow = "live(lambda frame: time.sleep(0.5) or np.eye(9), size=(64, 64), play=True)"
    lab.new([SET_UP, slow, "print('alive')"])
    lab.run_all()
    [view] = lab.views()
    view.wait_for_frames(2)
    play = view.root.get_by_role("button", name="Play")
    for _ in range(10):  # between frames the kernel is idle, and ignores an interrupt
        if not play.count():
            lab.command("notebook:interrupt-kernel")
            lab.page.wait_for_timeout(700)
    expect(view.root).to_contain_text("Interrupted")
    lab.run(2)
    assert lab.output(2).strip() == "alive"
    with view.changing():
        play.click()


def test_a_restart_with_a_view_playing(lab):
    lab.new([SET_UP, "live(lambda frame: np.eye(9), size=(64, 64), play=True)"])
    lab.run_all()
    lab.views()[0].wait_for_frames(2)
    [old] = lab.server.kernels()
    lab.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    lab.wait_for_kernel()
    assert not psutil.pid_exists(old.pid)
    # A restart begins with an interrupt, which may catch a frame.
    expect(lab.cell(1)).to_contain_text(
        re.compile("run this cell again|Interrupted"), timeout=30_000
    )
    lab.run_all()
    lab.views()[0].wait_for_frames(2)
    assert not lab.complaints()


def test_run_all_twice_and_then_backwards(lab):
    lab.open("09")
    lab.run_all()
    first = lab.views()[0].pixels()
    lab.run_all()
    assert not lab.complaints()
    for index, cell in reversed(list(enumerate(cells_of(lab)))):
        if cell["cell_type"] == "code":
            lab.run(index)
    assert not lab.complaints()
    assert (lab.views()[0].pixels() == first).all()
    notes = [c for c in cells_of(lab) if c["metadata"]["slideshow"]["slide_type"] == "notes"]
    assert notes and all(cell["metadata"]["jupyter"]["source_hidden"] for cell in notes)


def test_five_notebooks_checking_at_once_lose_no_progress(browser, lab_server):
    ids = ["cl-transpose", "cl-histogram", "cl-reduce-sum", "gl-gradient", "gl-ssbo-add"]
    with ExitStack() as stack:
        tabs = [stack.enter_context(Lab(browser, lab_server)) for _ in ids]
        for tab, id in zip(tabs, ids, strict=True):
            tab.new(["%load_ext helpers", *[f"%%check {id}\n{exercise(id).solution}"] * 3])
        for tab in tabs:
            tab.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
        for tab in tabs:
            expect(tab.cell(3)).to_contain_text("Right in")
    saved = json.loads((lab_server.root / ".gpucourse" / "progress.json").read_bytes())["exercises"]
    assert [(saved[id]["passed"], saved[id]["attempts"]) for id in ids] == [(True, 3)] * 5


def test_progress_outlives_a_kill_a_damaged_file_and_a_full_disk(lab, tmp_path):
    file = tmp_path / "progress.json"
    set_up = f"%load_ext helpers\nimport os\nos.environ['GPUCOURSE_STATE'] = {str(tmp_path)!r}"
    kill = "os.fsync = lambda _: os._exit(9)"
    full = "def full(_): raise OSError(28, 'No space left on device')\nos.fsync = full"
    ids = ["cl-transpose", "cl-histogram", "gl-gradient"]
    checks = [f"%%check {id}\n{exercise(id).solution}" for id in ids]

    def saved():
        return sorted(json.loads(file.read_bytes())["exercises"])

    lab.new([set_up, checks[0], kill, checks[1]])
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(lab.page.locator(".jp-Dialog")).to_contain_text("appears to have died")
    assert saved() == ["cl-transpose"]

    file.write_bytes(file.read_bytes()[:30])
    lab.new([set_up, checks[1], full, checks[2]])
    lab.run_all()
    expect(lab.cell(1)).to_contain_text("restored from the backup")
    expect(lab.cell(3)).to_contain_text(re.compile("Passed.*No space left", re.DOTALL))
    assert saved() == ["cl-histogram", "cl-transpose"]
    assert not list(tmp_path.glob(".*.tmp"))
    assert not lab.complaints()
