"""The counts, against cases that can be worked out on paper."""

import numpy as np
import pytest
from xray.launches import answer

from helpers import xray


def counts(body, size=64, group=64):
    source = f"""kernel void k(global float *x, local float *tile) {{
        int g = get_global_id(0); float v = 1; {body} }}"""
    trace = xray.opencl(source, size, group, np.zeros(4096, np.float32), xray.Local(16384))
    assert trace.clean, trace
    return trace.counts


@pytest.mark.parametrize(
    ("access", "transactions"),
    [
        ("x[g]", 2),
        ("x[63 - g]", 2),
        ("x[0]", 2),
        ("x[g + 1]", 4),
        ("x[2 * g]", 4),
        ("x[32 * g]", 64),
        ("vload4(g, x).x", 8),
        ("vload2(0, x + 31).x", 4),
        ("g < 32 ? x[g] : 0", 1),
    ],
)
def test_transactions_are_segments_of_128_bytes_a_warp(access, transactions):
    assert counts(f"v = {access};").transactions == transactions


def test_a_warp_never_spans_groups():
    assert counts("v = x[g];", group=8).transactions == 8


@pytest.mark.parametrize(
    ("access", "conflicts"),
    [
        ("tile[g] = v", 0),
        ("tile[2 * g] = v", 2),
        ("tile[32 * g] = v", 62),
        ("tile[33 * g] = v", 0),
        ("v = tile[0]", 0),
        ("v = tile[g / 16 * 32]", 2),
        ("((local char *)tile)[g] = 1", 0),
        ("((local float2 *)tile)[g] = v", 0),
        ("((local float4 *)tile)[g] = v", 0),
        ("((local float4 *)tile)[2 * g] = v", 8),
    ],
)
def test_bank_conflicts_are_extra_passes(access, conflicts):
    assert counts(f"{access};").bank_conflicts == conflicts


def test_reads_writes_atomics_and_barriers():
    found = counts(
        """x[g] += 1; tile[g % 64] = 0; barrier(CLK_LOCAL_MEM_FENCE); v = tile[0] + tile[1];
        barrier(CLK_LOCAL_MEM_FENCE); atomic_inc((local int *)tile);
        if (g < 3) atomic_inc((global int *)x + 999);""",
        size=128,
    )
    assert (found.global_reads, found.global_writes) == (128, 128)
    assert (found.local_reads, found.local_writes) == (256, 128)
    assert (found.atomics, found.global_atomics, found.barriers) == (131, 3, 2)


def test_idle_lanes_count_only_in_warps_that_run():
    assert counts("if (g < 32) v = 2;").idle_lanes == 0
    assert counts("if (g % 2) v = 2;").idle_lanes == pytest.approx(1 / 8)  # half of 1 in 4
    assert counts("", group=8).idle_lanes == 0.75


def test_compare_sets_counts_side_by_side():
    naive = answer("cl-transpose__plain_copy.cl").trace()
    racy = answer("cl-transpose__tile_no_barrier.cl").trace()
    broken = xray.opencl("kernel void k() { mystery(); }", 1, 1)
    table = xray.compare({"<b>copy": naive, "tiled": racy, "other": broken})
    rows = [line.split() for line in repr(table).splitlines()]
    assert ["faults", "none", "race", "not", "analysed"] in rows
    assert ["local", "reads", "0", "777", "?"] in rows
    assert not any("atomics" in row for row in rows)
    assert "&lt;b&gt;copy" in table._repr_html_() and "<b>" not in table._repr_html_()
    with pytest.raises(TypeError, match="dict of traces"):
        xray.compare([naive])
