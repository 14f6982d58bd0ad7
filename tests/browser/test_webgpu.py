"""helpers.webgpu beyond what lesson 18 shows, in Chromium with SwiftShader."""

import pytest
from playwright.sync_api import expect

from tools.browser import NOTEBOOK, PATIENCE_MS

pytestmark = pytest.mark.browser

START = """%load_ext helpers.webgpu
import numpy as np
from helpers import CompileError
from helpers.webgpu import WebGPUError, canvas, compile_wgsl, report
await report()"""
SCALE = """%%wgsl scale
// größer 複素数 @group(1) @binding(9) var<storage> gone: u32;
struct Params { factor: u32, offset: u32 }
@binding(7) @group(0) var<uniform> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@group(0) @binding(3) var<storage, read_write> count: atomic<u32>;
@group(0) @binding(2) var<storage> unused: array<f32>;
@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    for (var i = id.x; i < arrayLength(&data); i += 1024) {
        data[i] = data[i] * params.factor + params.offset;
    }
    atomicAdd(&count, 1);
}"""
ROUND_TRIP = """data = np.arange(N * 3, dtype=np.uint32).reshape(N, 3).T
params = np.array((3, 5), [("factor", "u4"), ("offset", "u4")])
given = {0: data, 2: np.float32(1), 3: np.uint32(0), 7: params}
got = await scale.run(4, given)
print(sorted(got), (got[0] == data * 3 + 5).all(), got[3], data[0, 1])"""
REFUSALS = """for attempt in (
    lambda: scale.run(70_000, given | {0: data[:, :2]}),
    lambda: scale.run(1, given | {0: data[:, :2], 7: np.uint32(1)}),
    lambda: compile_wgsl("@compute @workgroup_size(512) fn main() {}"),
    lambda: compile_wgsl("\\ufeff// é\\r\\nfn main() {\\r\\n  let a = b;\\r\\n}"),
    lambda: compile_wgsl("@group(1) @binding(0) var<uniform> a: u32;"),
):
    try:
        await attempt()
    except (WebGPUError, CompileError) as error:
        print(type(error).__name__, " ".join(str(error).split()))"""
PAINT = """%%wgsl paint
@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    textureStore(image, id.xy, vec4f(1, f32(id.x) / 255, f32(id.y) / 255, 0));
}"""


def edit(lab, index, source):
    cell = f"{NOTEBOOK}.model.cells.get({index}).sharedModel"
    lab.page.evaluate(f"source => {cell}.setSource(source)", source)
    lab.run(index)


def test_large_buffers_refusals_and_a_reload(lab):
    lab.new([START, SCALE, "N = 1_000_003\n" + ROUND_TRIP, REFUSALS])  # 12 MB, so in parts
    lab.run_all()
    assert not lab.complaints()
    assert "[0, 3] True 1024 3" in lab.output(2)
    groups, uniform, size, typo, group = lab.output(3).strip().splitlines()
    assert groups.startswith("WebGPUError") and "65535" in groups
    assert uniform.startswith("WebGPUError") and "8 bytes" in uniform
    assert size.startswith("CompileError") and "256" in size
    assert typo.startswith("CompileError line 3 let a = b;")
    assert "Put a in @group(0)" in group

    lab.run(0)  # closes the bridge, which this cell made
    lab.command("docmanager:save")
    lab.page.reload()
    lab.wait_for_kernel()
    edit(lab, 2, "N = 5\n" + ROUND_TRIP + "\nprint('again')")
    assert "[0, 3] True 1024 3\nagain" in lab.output(2)


def test_a_canvas_follows_its_cell_and_needs_no_python(lab):
    lab.new([START, PAINT, "await canvas(paint, size=(101, 67))", "import time; time.sleep(600)"])
    for index in range(3):
        lab.run(index)
    (view,) = lab.views()
    assert view.pixels()[66, 100].tolist() == [255, 100, 66]
    with view.changing():
        edit(lab, 1, PAINT.replace("vec4f(1,", "vec4f(0,"))
    edit(lab, 1, PAINT.replace("vec4f(1,", "vec4f(oops,"))
    assert "line 5" in lab.output(1)
    assert view.pixels()[66, 100].tolist() == [0, 100, 66]

    lab.page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = 3")
    lab.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-cell') }")
    lab.page.wait_for_function(f"{NOTEBOOK}.sessionContext.session.kernel.status === 'busy'")
    view.zoom(-400)
    expect(view.root).to_contain_text("width 1.47", timeout=PATIENCE_MS)
