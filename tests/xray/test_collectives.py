"""Sub-group and work-group functions against NumPy: no CPU driver has sub-groups of 32."""

import numpy as np
import pytest

from helpers import xray

X = np.random.default_rng(5).integers(-50, 50, 128, np.int32)
WARPS, GROUPS, LANE = X.reshape(-1, 32), X.reshape(-1, 64), np.arange(32)


def each(values):
    return values.repeat(128 // values.size)


@pytest.mark.parametrize(
    ("opencl", "glsl", "expected"),
    [
        ("sub_group_reduce_add(v)", "subgroupAdd(v)", each(WARPS.sum(1))),
        ("sub_group_reduce_min(v)", "subgroupMin(v)", each(WARPS.min(1))),
        ("sub_group_scan_inclusive_add(v)", "subgroupInclusiveAdd(v)", WARPS.cumsum(1)),
        ("sub_group_scan_exclusive_add(v)", "subgroupExclusiveAdd(v)", WARPS.cumsum(1) - WARPS),
        ("sub_group_broadcast(v, 3)", "subgroupBroadcast(v, 3u)", each(WARPS[:, 3])),
        ("sub_group_shuffle(v, 31 - lane)", "subgroupShuffle(v, 31u - lane)", WARPS[:, ::-1]),
        ("sub_group_shuffle_xor(v, 5)", "subgroupShuffleXor(v, 5u)", WARPS[:, LANE ^ 5]),
        (
            "select(sub_group_shuffle_up(v, 2), 0, lane < 2)",
            "mix(subgroupShuffleUp(v, 2u), 0, lane < 2u)",
            np.pad(WARPS[:, :-2], ((0, 0), (2, 0))),
        ),
        ("sub_group_any(v > 47)", "subgroupAny(v > 47)", each((WARPS > 47).any(1))),
        ("sub_group_all(v > -48)", "subgroupAll(v > -48)", each((WARPS > -48).all(1))),
        (
            "sub_group_ballot_exclusive_scan(sub_group_ballot(v > 0))",
            "subgroupBallotExclusiveBitCount(subgroupBallot(v > 0))",
            (WARPS > 0).cumsum(1) - (WARPS > 0),
        ),
        (
            "v > 0 ? sub_group_non_uniform_reduce_add(v) : 0",
            "v > 0 ? subgroupAdd(v) : 0",
            each(WARPS.clip(0).sum(1)) * (X > 0),
        ),
        ("sub_group_elect()", "subgroupElect()", np.tile(LANE == 0, 4)),
        ("get_sub_group_id()", "gl_SubgroupID", each(np.array([0, 1, 0, 1]))),
        ("work_group_reduce_max(v)", None, each(GROUPS.max(1))),
        ("work_group_scan_inclusive_min(v)", None, np.minimum.accumulate(GROUPS, 1)),
        ("work_group_broadcast(v, 40)", None, each(GROUPS[:, 40])),
    ],
)
def test_values(opencl, glsl, expected):
    kernel = f"""kernel void k(global int *x) {{
        int g = get_global_id(0), v = x[g], lane = get_sub_group_local_id(); x[g] = {opencl}; }}"""
    shader = f"""#version 450
        layout(local_size_x = 64) in; layout(std430) buffer B {{ int x[]; }};
        void main() {{ uint g = gl_GlobalInvocationID.x, lane = gl_SubgroupInvocationID;
            int v = x[g]; x[g] = int({glsl}); }}"""
    traces = [xray.opencl(kernel, 128, 64, X)]
    traces += [xray.glsl(shader, 2, buffers={0: X})] if glsl else []
    for trace in traces:
        assert trace.clean, trace
        np.testing.assert_array_equal(trace.arrays[0], expected.ravel())


def test_a_work_group_function_needs_the_whole_group():
    kernel = "kernel void k(global int *x) { if (get_local_id(0)) work_group_reduce_add(1); }"
    (finding,) = xray.opencl(kernel, 128, 64, X).findings
    assert finding.kind == "barrier-divergence" and "work_group_reduce_add" in finding.message


def test_atomics_hand_out_each_ticket_once():
    kernel = """kernel void k(global int *next, global int *ticket, global const int *x) {
        int g = get_global_id(0);
        ticket[g] = atomic_fetch_add_explicit((global atomic_int *)next + (x[g] > 40), 1,
                                              memory_order_relaxed); }"""
    trace = xray.opencl(kernel, 128, 64, np.zeros(2, np.int32), np.zeros(128, np.int32), X)
    assert trace.clean
    for queue in (X <= 40, X > 40):
        assert sorted(trace.arrays["ticket"][queue]) == list(range(queue.sum()))
    assert trace.arrays["next"].tolist() == [(X <= 40).sum(), (X > 40).sum()]
