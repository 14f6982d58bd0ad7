"""Each kind of fault in many spellings, beside correct kernels that look like them."""

import re

import numpy as np
import pytest
from xray.generated import sharing
from xray.launches import GLSL, OpenCL, text_of

from helpers import xray
from helpers.xray import limits


def cases(file):
    """{name: None, or the first finding's (kind, line, some of its words)}"""
    found = {}
    for number, line in enumerate(text_of(file).splitlines(), 1):
        if match := re.match(r"CASE\((\w+)\)", line):
            name = match[1]
            found[name] = None
        elif found and (match := re.search(r"// ([\w-]+): (.*)", line)):
            found[name] = (match[1], number, match[2])
    return found


OPENCL, SHADERS = cases("faults.cl"), cases("faults.comp")
#: Where the X-ray and Oclgrind differ on purpose.
UNLIKE_OCLGRIND = {
    "seed_of_a_swap": "Oclgrind calls the read of the first guess a race",
    "fresh_array_each_round": "Oclgrind keeps the array from the round before",
    "misaligned_vector": "a kind of its own here",
}


def opencl_case(name):
    args = [np.arange(128, dtype=np.int32), np.zeros(128, np.int32), xray.Local(256)]
    return OpenCL(text_of("faults.cl"), (128,), (64,), args, name=name)


def assert_verdict(trace, expected):
    if expected is None:
        assert trace.clean, trace
        return
    assert trace.findings, trace
    first = trace.findings[0]
    assert (first.kind, first.line) == expected[:2], trace
    assert expected[2] in first.message


@pytest.mark.parametrize("name", OPENCL)
def test_opencl(name):
    assert_verdict(opencl_case(name).trace(), OPENCL[name])


@pytest.mark.parametrize("name", SHADERS)
def test_glsl(name):
    picture = {0: np.zeros((8, 16), np.float32)}
    buffers = {0: np.arange(128, dtype=np.int32), 1: np.zeros(128, np.int32)}
    launch = GLSL(text_of("faults.comp"), (2,), buffers, images=picture, textures=picture)
    launch.defines = {"TEST": name}
    assert_verdict(launch.trace(), SHADERS[name])


@pytest.mark.needs("oclgrind-kernel")
@pytest.mark.parametrize(
    "name",
    [n for n, f in OPENCL.items() if n not in UNLIKE_OCLGRIND and not (f and f[0] == "timeout")],
)
def test_oclgrind_agrees(name, tmp_path):
    theirs = opencl_case(name).oclgrind(tmp_path)
    assert OPENCL[name][0] in theirs if OPENCL[name] else not theirs


def sharing_launch(seed):
    text = text_of("sharing.cl").replace("BODY", sharing(seed))
    return OpenCL(text, (32,), (16,), [np.zeros(64, np.int32), np.zeros(32, np.int32)])


@pytest.mark.needs("oclgrind-kernel")
def test_oclgrind_agrees_on_generated_races(tmp_path):
    verdicts = []
    for seed in range(30):
        launch = sharing_launch(seed)
        trace = launch.trace()
        assert trace.not_analysed is None
        verdicts.append({finding.kind for finding in trace.findings})
        assert verdicts[-1] == launch.oclgrind(tmp_path), launch.text
    assert 5 < verdicts.count({"race"}) < 25


def run(body, size=64, **options):
    source = f"kernel void k(volatile global int *out) {{\n int g = get_global_id(0);\n {body} }}"
    return xray.opencl(source, size, min(size, 64), np.zeros(size, np.int32), **options)


def test_a_loop_that_is_only_long_is_not_analysed_and_has_its_line():
    trace = run("for (int i = 0; i < 2000000000; i++) out[g] += i;", max_steps=5000)
    assert not trace.clean and not trace.findings
    assert re.match(r"line 3: this loop is still running .* max_steps", trace.not_analysed)


def test_a_goto_that_is_only_long_has_the_line_of_its_label():
    trace = run("\nagain:\n out[g]++;\n if (out[g] != -1) goto again;", max_steps=5000)
    assert trace.not_analysed.startswith("line 4: this loop is still running")


def test_too_many_accesses_name_the_loop(monkeypatch):
    monkeypatch.setattr(limits, "ACCESSES", 1000)
    trace = run("for (int i = 0; i < 100; i++)\n out[g] += i;")
    assert trace.not_analysed.startswith("line 3: the launch makes more than 1,000")


def test_processor_time_bounds_a_launch_only_inside_the_block():
    with limits.processor_time(-1):
        assert "still running" in run("out[g] = 1;").not_analysed
    assert run("out[g] = 1;").clean


def test_only_an_update_in_place_is_said_to_lose_updates():
    races = run("if (g == 0) out[0] = 0;\n out[0] += 1;").findings
    assert {race.line: "use an atomic" in race.message for race in races} == {3: False, 4: True}


def test_a_defined_operand_hides_an_unset_one_only_where_it_fixes_the_result():
    assert run("int x; out[g] = (x & 0) + (x | -1) + 0 * x;").clean
    for value in ("x & 1", "x | 1", "x & g", "0.0f * x", "x & x"):
        assert run(f"int x; out[g] = {value};").findings[0].kind == "uninitialised"


def test_faults_before_the_budget_ran_out_are_kept():
    trace = run("for (int i = 0; i != 5; i--) out[i] = 0;", size=1, max_steps=5000)
    assert trace.findings[0].kind == "out-of-bounds" and trace.not_analysed


def test_waiting_for_another_work_item_is_not_called_endless():
    trace = run("if (g > 0) while (atomic_or(out, 0) == 0); else atomic_inc(out);")
    assert not trace.findings and "waits for another work-item" in trace.not_analysed


def test_reading_an_output_before_writing_it():
    (finding,) = run("out[g] += 1;", outputs=["out"]).findings
    assert finding.kind == "uninitialised" and "out[0]" in finding.message


def test_unwritten_outputs_are_counted():
    (finding,) = run("if (g < 60) out[g] = 1;", outputs=[0]).findings
    assert str(finding) == "line 3: nothing writes out[60]: 4 of the 64 values of out are left out"


def test_padding_in_a_structured_output_need_not_be_written():
    source = """typedef struct { char tag; float mass; } Body;
        kernel void k(global Body *out) { out[0].tag = 1; if (MASS) out[0].mass = 2; }"""
    bodies = np.zeros(1, np.dtype([("tag", "i1"), ("mass", "f4")], align=True))
    assert xray.opencl(source.replace("MASS", "1"), 1, 1, bodies, outputs=[0]).clean
    (finding,) = xray.opencl(source.replace("MASS", "0"), 1, 1, bodies, outputs=[0]).findings
    assert finding.message == "nothing writes out[0].mass"


def test_an_output_that_the_shader_never_declares_is_unwritten():
    source = "#version 430\nlayout(local_size_x = 1) in; void main() {}"
    trace = xray.glsl(source, 1, buffers={1: np.zeros(4, np.int32)}, outputs=[1])
    assert [finding.kind for finding in trace.findings] == ["unwritten"]


def test_one_buffer_passed_twice():
    x = np.zeros(9, np.int32)
    kernel = (
        "kernel void k(global int *a, global int *b) { int g = get_global_id(0); b[g] = a[g + 1]; }"
    )
    shader = """layout(local_size_x = 8) in; layout(std430) buffer;
        layout(binding = 1) buffer B { int b[]; }; layout(binding = 0) buffer A { int a[]; };
        void main() { uint g = gl_GlobalInvocationID.x; b[g] = a[g + 1u]; }"""
    assert xray.opencl(kernel, 8, 8, x, x).clean
    assert xray.glsl(shader, 1, buffers={0: x, 1: x}).clean
    (race,) = xray.opencl(kernel, 8, 8, x, xray.SameAs("a")).findings
    assert race.message.endswith("with no barrier between (a and b are one buffer)")
    (race,) = xray.glsl(shader, 1, buffers={0: x, 1: xray.SameAs(0)}).findings
    assert race.message.endswith("(bindings 0 and 1 are one buffer)")
    with pytest.raises(ValueError, match="not an earlier buffer"):
        xray.opencl(kernel, 8, 8, xray.SameAs("b"), x)
