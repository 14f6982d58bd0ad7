"""Python answers: the silent mistakes of host code, and plain results."""

import numpy as np
import pytest

from helpers.checking.spec import (
    CTX,
    GL,
    LINK,
    QUEUE,
    Buffer,
    Call,
    GLBuffer,
    InOut,
    Kernel,
    Out,
    Shader,
    Shared,
    Texture,
)

A = np.random.default_rng(0).random((4, 8), np.float32)
SHADER = "#version 430\nlayout(local_size_x = 8) in;\n"
FILES = {
    "scale.cl": "kernel void scale(global float *x, float by) { x[get_global_id(0)] *= by; }",
    "fill.cl": "kernel void fill(global int *x) { x[get_global_id(0)] = 7; }",
    "shift.cl": """kernel void shift(global const float *x, global float *y) {
        y[get_global_id(0)] = x[get_global_id(0) + STEP]; }""",
    "shift.comp": SHADER
    + """layout(std430, binding = 0) buffer X { float x[]; };
        layout(std430, binding = 1) buffer Y { float y[]; };
        void main() { y[gl_GlobalInvocationID.x] = x[gl_GlobalInvocationID.x + STEP]; }""",
    "twice.comp": SHADER
    + """layout(std430, binding = 0) buffer X { float x[]; };
        void main() { x[gl_GlobalInvocationID.x] *= 2.0; }""",
    "paint.comp": SHADER
    + """layout(r32f, binding = 0) writeonly uniform image2D picture;
        void main() { imageStore(picture, ivec2(gl_GlobalInvocationID.xy), vec4(1)); }""",
}


def variations(judge, case, answer, old, new, kind, line, words):
    assert old in answer
    report = judge(".py", case, answer.replace(old, new), FILES)
    assert report.kind == kind, str(report)
    if kind:
        assert report.findings[0].line == line, str(report)
        assert words in report.findings[0].message


SCALE = """def f(ctx, queue, kernel, a):
    data = np.ascontiguousarray(a.T)
    buffer = cl.Buffer(ctx, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)
    kernel(queue, (32,), (8,), buffer, np.float32(2))
    out = np.empty((8, 4), np.float32)
    cl.enqueue_copy(queue, out, buffer)
    return out
"""
LAUNCH = "kernel(queue, (32,), (8,), buffer, np.float32(2))"
BY_STEPS = (
    "kernel.set_args(buffer, np.float32(2)); cl.enqueue_nd_range_kernel(queue, kernel, (32,), None)"
)
CONVERTED = (
    "kernel.set_scalar_arg_dtypes([None, np.float32]); kernel(queue, (32,), (8,), buffer, 2)"
)
LIBRARY_LAUNCH = "import pyopencl.array as ca; (ca.to_device(queue, data) * 2).get()"
READ = "cl.enqueue_copy(queue, out, buffer)"
DATACLASS = "import dataclasses\n@dataclasses.dataclass\nclass Job: n: 'int'\n"
MAP = "cl.enqueue_map_buffer(queue, buffer, cl.map_flags.READ, 0, (8, 4), 'f4')"
MAP_TO_WRITE = f"view, _ = {MAP}".replace("READ", "WRITE")


def later(call):
    return f"{call[:-1]}, is_blocking=False)"


@pytest.mark.parametrize(
    ("old", "new", "kind", "line", "words"),
    [
        ("", "", None, None, ""),
        (LAUNCH, BY_STEPS, None, None, ""),
        (LAUNCH, CONVERTED, None, None, ""),
        (LAUNCH, f"{LAUNCH}; {LIBRARY_LAUNCH}", None, None, ""),
        (LAUNCH, CONVERTED.replace("float32", "int32"), "signature", 4, "not converted"),
        (LAUNCH, f"{LIBRARY_LAUNCH}; return 2 * data", "wrong-result", None, "never runs"),
        (READ, "return 2 * data", "wrong-result", None, "never read back"),
        ("return out", "return buffer", "wrong-result", None, "still on the device"),
        ("return out", "return out.tobytes()", "wrong-result", None, "np.frombuffer"),
        ("(8, 4), np", "(4, 8), np", "wrong-result", None, "should be (8, 4). NumPy's axes"),
        ("hostbuf=data", "hostbuf=data.astype(int).tobytes()", "signature", 3, "is int64"),
        ("cl.mem_flags.COPY_HOST_PTR, hostbuf=data", "0, 128", "uninitialised", 4, "Did you fill"),
        ("PTR,", "PTR | cl.mem_flags.READ_ONLY,", "signature", 4, "writes `x`"),
        ("PTR,", "PTR | cl.mem_flags.WRITE_ONLY,", "signature", 4, "reads `x`"),
        (READ, f"out, _ = {MAP}", None, None, ""),
        (READ, f"out, _ = {MAP}".replace("f4", "i4"), "signature", 6, "is int32"),
        (READ, f"out, event = {later(MAP)}; event.wait()", None, None, ""),
        (READ, f"out, event = {later(MAP)}", "race", 6, "Wait for its event"),
        (LAUNCH, f"{MAP_TO_WRITE}; {LAUNCH}", "race", 4, "still mapped"),
        (LAUNCH, f"{MAP_TO_WRITE}; view.base.release(); {LAUNCH}", None, None, ""),
        (READ, later(READ), None, None, ""),  # pyopencl waits when an event is dropped
        (READ, f"event = {later(READ)}; event.wait(); out = out + 0", None, None, ""),
        (READ, f"event = {later(READ)}; queue.finish(); out = out + 0", None, None, ""),
        (READ, f"event = {later(READ)}; queue.flush(); out = out + 0", "race", 6, "its event"),
        ("np.ascontiguousarray(a.T)", "a.T", "wrong-result", 3, "transposed view"),
        ("(a.T)", "(a.T, np.float64)", "signature", 3, "This array is float64"),
        ("np.float32(2)", "np.int32(2)", "signature", 4, "bits are not converted"),
        ("np.float32(2)", "np.float64(2)", "signature", 4, "pass np.float32"),
        ("(8, 4), np.float32", "(8, 4)", "signature", 6, "This array is float64"),
        ("out, buffer", "buffer, out", "wrong-result", 6, "destination comes first"),
        ("(32,), (8,)", "(30,), (8,)", "signature", 4, "no multiple of the local size"),
        ("(32,), (8,)", "32, 8", "signature", 4, "a tuple"),
        ("(32,), (8,)", "(40,), (8,)", "out-of-bounds", 4, "In scale"),
        ("(8,), buffer", "(8,), data[0, :2]", "signature", 4, "needs a cl.Buffer"),
        (READ, "pass", "wrong-result", None, "never read back"),
        ("return out", "return out.view('i4')", "wrong-result", None, "read as int32"),
        ("hostbuf=data", "hostbuf=data.astype(float).data", "signature", 3, "is float64"),
        ("np.float32(2)", "__import__('ctypes').c_int(2)", "signature", 4, "not converted"),
        ("np.float32(2)", "bytes(8)", "signature", 4, "passes 8 bytes"),
        (LAUNCH, f"buffer.release(); {LAUNCH}", "crash", 4, "line 4 has released"),
        ("Buffer(ctx", "Buffer(queue", "signature", 3, "belongs to a context"),
        ("copy(queue", "copy(ctx", "signature", 6, "A copy reads"),
        ("copy(queue, ", "copy(", "crash", 6, "enqueue_copy() missing"),
        ("def f", f"{DATACLASS}def f", None, None, ""),
        ("return out", "return missing", "crash", 7, "other cells"),
        ("return out", "out", "wrong-result", None, "`return` missing"),
        ("def f(ctx, ", "def f(", "signature", 1, "called with 4 arguments"),
        ("def f", "def g", "signature", None, "no function called f"),
        ("return out", "return “out”", "compile", 7, "curly quote"),
    ],
)
def test_opencl(judge, old, new, kind, line, words):
    case = Call("f", CTX, QUEUE, Kernel("scale.cl"), A).returns(2 * A.T).covers(32)
    variations(judge, case, SCALE, old, new, kind, line, words)


def test_leaving_with_queue_does_not_harm_the_next_answer(judge):
    case = Call("f", CTX, QUEUE, Kernel("scale.cl"), A).returns(2 * A.T)
    for read in (f"with queue: {READ}", f"out, _ = {MAP}"):
        variations(judge, case, SCALE, READ, read, None, None, "")


def test_precision_does_not_reach_the_next_answer(judge):
    answer = "import mpmath\ndef f(): was, mpmath.mp.dps = mpmath.mp.dps, 80; return was"
    assert judge(".py", lambda rng: [Call("f").returns(15)] * 2, answer).passed


TWICE = """def f(gl, shader, buffer):
    buffer.bind_to_storage_buffer(0)
    shader.run(4)
    gl.memory_barrier(moderngl.SHADER_STORAGE_BARRIER_BIT)
    shader.run(4)
"""
INDIRECT = "run_indirect(gl.buffer(np.uint32([4, 1, 1])))"
MOVED_BINDING = "shader['X'].binding = 3; buffer.bind_to_storage_buffer(3)"
SCOPE = "with gl.scope(gl.simple_framebuffer((1, 1)), storage_buffers=[(buffer, 0)]): pass"


@pytest.mark.parametrize(
    ("old", "new", "kind", "line", "words"),
    [
        ("", "", None, None, ""),
        ("moderngl.SHADER_STORAGE_BARRIER_BIT", "", None, None, ""),
        ("SHADER_STORAGE", "BUFFER_UPDATE", "race", 5, "SHADER_STORAGE_BARRIER_BIT"),
        (
            "    shader.run(4)\n    gl",
            "    with gl: shader.run(4)\n    gl.__enter__(); gl",
            None,
            0,
            "",
        ),
        ("buffer.bind", "moderngl.create_context().bind", "signature", 2, "that you are given"),
        ("buffer.bind_to_storage_buffer(0)", MOVED_BINDING, None, None, ""),
        ("shader.run(4)", "shader['n'] = 1", "signature", 3, "no uniform 'n'. It has none"),
        ("buffer.bind", "gl.buffer(128).bind", "signature", 2, "reserve="),
        ("run(4)", INDIRECT, None, None, ""),
        ("run(4)\n    gl.memory_barrier", f"{INDIRECT}\n    str", "race", 5, "line 3 writes"),
        ("_BIT)", "_BIT, True)", "race", 5, "No memory barrier"),
        ("buffer.bind_to_storage_buffer(0)", SCOPE, None, None, ""),
        ("run(4)", "run(32)", "out-of-bounds", 3, "In the shader"),
        ("run(4)", "run(32 / 8)", "signature", 3, "whole numbers"),
        ("buffer.bind", "gl.buffer(reserve=128).bind", "signature", 3, "has been released"),
    ],
)
def test_two_dispatches(judge, old, new, kind, line, words):
    case = Call("f", GL, Shader("twice.comp"), GLBuffer(InOut(A, 4 * A)))
    variations(judge, case, TWICE, old, new, kind, line, words)


@pytest.mark.parametrize(("step", "kind"), [("0", None), ("1", "race")])
def test_one_buffer_as_input_and_output(judge, step, kind):
    files = {name: text.replace("STEP", step) for name, text in FILES.items()}
    answer = "def f(queue, kernel, x): kernel(queue, (24,), (8,), x, x)"
    assert judge(".py", Call("f", QUEUE, Kernel("shift.cl"), Buffer(A)), answer, files).kind == kind
    answer = (
        "def f(shader, x): x.bind_to_storage_buffer(0); x.bind_to_storage_buffer(1); shader.run(3)"
    )
    assert judge(".py", Call("f", Shader("shift.comp"), GLBuffer(A)), answer, files).kind == kind


PAINT = """def f(gl, shader):
    texture = gl.texture((8, 4), 1, dtype="f4")
    texture.bind_to_image(0)
    shader.run(1, 4)
    gl.memory_barrier(moderngl.TEXTURE_UPDATE_BARRIER_BIT)
    return np.frombuffer(texture.read(), "f4").reshape(4, 8)
"""
FROM_FRAMEBUFFER = "gl.framebuffer([texture]).read_into(np.empty(32, 'f4'), None, 1, dtype='f4')"


@pytest.mark.parametrize(
    ("old", "new", "kind", "line", "words"),
    [
        ("", "", None, None, ""),
        ("TEXTURE_UPDATE", "SHADER_IMAGE_ACCESS", "race", 6, "TEXTURE_UPDATE_BARRIER_BIT"),
        (', dtype="f4")', ")", "signature", 4, "as r32f, and the texture is r8"),
        ("4), 1,", "4), 3,", "signature", 3, "never 3"),
        ("image(0)", "image(0, read=False)", None, None, ""),
        ("image(0)", "image(0, write=False)", "signature", 4, "bound with write=False"),
        ("(8, 4), 1", "(4, 8), 1", "signature", 4, "width first"),
        ("return", "texture.read_into(buffer=np.empty(32, 'f4')); return", None, None, ""),
        ("return", f"gl.memory_barrier(); {FROM_FRAMEBUFFER}; return", None, None, ""),
        ("return", f"{FROM_FRAMEBUFFER}; return", "race", 6, "FRAMEBUFFER_BARRIER_BIT"),
        (
            "return",
            "texture = gl.texture((8, 4), 4); return",
            "unwritten",
            6,
            "nothing has written",
        ),
        ("run(1, 4)", "run(0, 4)", "unwritten", 4, "along x for 8 elements. Round"),
        ("run(1, 4)", "run(1, 3)", "unwritten", 4, "3 work-items along y"),
    ],
)
def test_image(judge, old, new, kind, line, words):
    case = Call("f", GL, Shader("paint.comp")).returns(np.ones((4, 8))).covers((8, 4))
    variations(judge, case, PAINT, old, new, kind, line, words)


def test_buffer_read_into_another_dtype(judge):
    case = Call("f", GL, Shader("twice.comp"), GLBuffer(A)).returns(4 * A)
    answer = TWICE + "    gl.memory_barrier(); out = np.empty((4, 8), 'f4')\n"
    answer += "    buffer.read_into(out); return out\n"
    variations(judge, case, answer, "", "", None, None, "")
    variations(judge, case, answer, "'f4'", "float", "signature", 7, "This array is float64")


def test_work_items_given_as_groups(judge):
    case = Call("f", Shader("twice.comp"), GLBuffer(A)).covers(32)
    answer = "def f(shader, x): x.bind_to_storage_buffer(0); shader.run(4)"
    variations(judge, case, answer, "run(4)", "run(32)", "wrong-result", 1, "counts groups")


def test_volume_at_another_unit(judge):
    shader = FILES["paint.comp"].replace("2D", "3D").replace("binding = 0", "binding = 2")
    files = {"paint.comp": shader.replace("ivec2", "ivec3").replace(".xy", "")}
    case = Call("f", Shader("paint.comp"), Texture(Out(np.ones((2, 4, 8, 1)))))
    answer = "def f(shader, volume): volume.bind_to_image(2); shader.run(1, 4, 2)"
    assert judge(".py", case, answer, files).passed


FRAME = """def f(gl, link, kernel, pixels, texture):
    gl.finish()
    pixels.acquire()
    kernel(link.queue, (32,), None, pixels.cl)
    pixels.release()
    link.queue.finish()
    texture.write(pixels.gl)
"""


@pytest.mark.parametrize(
    ("old", "new", "kind", "line", "words"),
    [
        ("", "", None, None, ""),
        ("gl.finish()", "", "race", 3, "gl.finish() before acquire()"),
        ("pixels.acquire()", "", "race", 4, "Call acquire()"),
        ("pixels.release()", "", "race", 7, "Call release()"),
        ("write(pixels.gl)", "write(pixels.gl); pixels.gl.release()", "signature", 7, "close()"),
        ("link.queue.finish()", "", "race", 7, "queue.finish() after release()"),
    ],
)
def test_interop(judge, old, new, kind, line, words):
    sevens = np.full((4, 8), 7)
    case = Call("f", GL, LINK, Kernel("fill.cl"), Shared(Out(sevens)), Texture(Out(sevens)))
    variations(judge, case, FRAME, old, new, kind, line, words)


def test_one_answers_leftovers_are_not_freed_during_the_next(judge):
    answer = "import gc\ndef f(link): global kept; gc.collect(); kept = link.buffer(64)"

    def verify(result, log):
        return None if [event.call for event in log] == ["allocate"] else str(log)

    report = judge(".py", lambda rng: [Call("f", LINK).verify(verify)] * 3, answer)
    assert report.passed, str(report)


STATUS = "command_execution_status"  # 0 once it is complete
TIMED = """from time import perf_counter
def f(queue, kernel, buffer):
    start = perf_counter()
    event = kernel(queue, (32,), None, buffer)
    queue.finish()
    return perf_counter() - start
"""


@pytest.mark.parametrize(
    ("old", "new", "kind", "line", "words"),
    [
        ("", "", None, None, ""),
        ("queue.finish()", "event.wait()", None, None, ""),
        ("queue.finish()", f"queue.flush()\n    while event.{STATUS}: pass", None, None, ""),
        ("queue.finish()", "queue.flush()", "wrong-result", 6, "launch of line 4 may still be"),
        ("queue.finish()", "event.profile.end", "wrong-result", 5, "event.wait()"),
    ],
)
def test_timing(judge, old, new, kind, line, words):
    def verify(seconds, log):
        assert [event.call for event in log] == ["clock", "launch", "wait", "clock"]
        assert 0 < log[1].details["ms"] / 1000 <= seconds

    case = Call("f", QUEUE, Kernel("fill.cl"), Buffer(Out(np.full(32, 7)))).verify(verify)
    variations(judge, case, TIMED, old, new, kind, line, words)


@pytest.mark.parametrize(
    ("expected", "returned", "words"),
    [
        ((1, [2.0, "x"], {"k": None}), "[1, (np.float32(2), 'x'), {'k': None}]", None),
        (np.dtype([("a", "3f4")], align=True), "np.dtype([('a', '3f4')])", None),
        (np.arange(3), "[0, 1, 2]", None),
        (128, "128.0", "should be an int"),
        (128, "'128'", "is '128', and should be 128"),
        (0.5, "10 ** 5000", "huge integer"),
        ({"a": 1}, "{'a': 2}", "result['a'] is 2"),
        (np.arange(3), "np.arange(4)", "shape is (4,)"),
        (np.arange(3), "[[1], 2]", "should be an array"),
        (np.arange(3), "np.array([None] * 3)", "Python objects"),
        (3, "lambda: 3", "returns a function"),
    ],
)
def test_plain_results(judge, expected, returned, words):
    report = judge(".py", Call("f").returns(expected), f"def f(): return {returned}")
    assert report.passed if words is None else words in report.findings[0].message, str(report)


def test_expected_exception_and_printing(judge):
    case = Call("f").raises(ValueError)
    report = judge(".py", case, "def f():\n print('é <b>')\n int('x')")
    assert (report.passed, report.output) == (True, "é <b>")
    assert judge(".py", case, "def f(): return 1").kind == "wrong-result"
