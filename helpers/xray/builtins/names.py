"""Built-in constants, and the ids of a work-item."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.xray.builtins.registry import builtin
from helpers.xray.datatypes import BOOL, DOUBLE, FLOAT, INT, UINT, ULONG, number
from helpers.xray.engine.lanes import WARP, Data, Grid
from helpers.xray.engine.machine import Machine
from helpers.xray.engine.values import Value, constant, convert, of
from helpers.xray.syntax.tree import Node

FLAGS = {
    "CLK_LOCAL_MEM_FENCE": 1, "CLK_GLOBAL_MEM_FENCE": 2, "CLK_IMAGE_MEM_FENCE": 4,
    "CLK_NORMALIZED_COORDS_FALSE": 0, "CLK_NORMALIZED_COORDS_TRUE": 1,
    "CLK_ADDRESS_NONE": 0, "CLK_ADDRESS_CLAMP_TO_EDGE": 2, "CLK_ADDRESS_CLAMP": 4,
    "CLK_ADDRESS_REPEAT": 6, "CLK_ADDRESS_MIRRORED_REPEAT": 8,
    "CLK_FILTER_NEAREST": 16, "CLK_FILTER_LINEAR": 32, "NULL": 0, "CHAR_BIT": 8,
}  # fmt: skip
_MATHS = {
    "E": math.e, "LOG2E": math.log2(math.e), "LOG10E": math.log10(math.e), "LN2": math.log(2),
    "LN10": math.log(10), "PI": math.pi, "PI_2": math.pi / 2, "PI_4": math.pi / 4,
    "1_PI": 1 / math.pi, "2_PI": 2 / math.pi, "2_SQRTPI": 2 / math.sqrt(math.pi),
    "SQRT2": math.sqrt(2), "SQRT1_2": math.sqrt(0.5),
}  # fmt: skip


def _opencl_constants() -> dict[str, Value]:
    found = {name: constant(value) for name, value in FLAGS.items()}
    for name, value in _MATHS.items():
        found |= {f"M_{name}": constant(value, DOUBLE), f"M_{name}_F": constant(value, FLOAT)}
    for prefix, type_ in (("FLT", FLOAT), ("DBL", DOUBLE)):
        info = np.finfo(type_.dtype)
        for name, limit in (("MAX", info.max), ("MIN", info.tiny), ("EPSILON", info.eps)):
            found[f"{prefix}_{name}"] = constant(limit, type_)
    for base in ("char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"):
        type_, prefix = number(base, ()), base.upper().replace("SHORT", "SHRT")
        bounds, type_ = np.iinfo(type_.dtype), type_ if type_.dtype.itemsize >= 4 else INT
        found[f"{prefix}_MAX"] = constant(bounds.max, type_)
        found[f"{prefix}_MIN"] = constant(bounds.min, type_)
    infinity = constant(math.inf, FLOAT)
    found |= {"INFINITY": infinity, "HUGE_VALF": infinity, "NAN": constant(math.nan, FLOAT)}
    return found | {"MAXFLOAT": found["FLT_MAX"], "HUGE_VAL": constant(math.inf, DOUBLE)}


_OPENCL = _opencl_constants()
#: The least that OpenGL 4.3 promises.
_GLSL_LIMITS = {
    "gl_MaxComputeWorkGroupSize": (1024, 1024, 64),
    "gl_MaxComputeWorkGroupCount": (65535, 65535, 65535),
}


def _linear_id(grid: Grid) -> Data:
    x, y, _ = np.multiply(grid.groups, grid.local)
    return grid.global_id @ np.array([1, x, x * y])


def _warp_size(grid: Grid) -> Data:
    return np.minimum(grid.group_size - grid.local_index // WARP * WARP, WARP)


#: OpenCL's function, GLSL's variable, and the value.
_IDS: list[tuple[str, str, Callable[[Grid], Any]]] = [
    ("get_global_id", "gl_GlobalInvocationID", lambda g: g.global_id),
    ("get_local_id", "gl_LocalInvocationID", lambda g: g.local_id),
    ("get_group_id", "gl_WorkGroupID", lambda g: g.group_id),
    ("get_local_size", "gl_WorkGroupSize", lambda g: [g.local]),
    ("get_enqueued_local_size", "", lambda g: [g.local]),
    ("get_num_groups", "gl_NumWorkGroups", lambda g: [g.groups]),
    ("get_global_size", "", lambda g: [np.multiply(g.groups, g.local)]),
    ("get_global_offset", "", lambda g: [(0, 0, 0)]),
    ("get_local_linear_id", "gl_LocalInvocationIndex", lambda g: g.local_index),
    ("get_global_linear_id", "", _linear_id),
    ("get_work_dim", "", lambda g: [g.dimensions]),
    ("get_max_sub_group_size", "gl_SubgroupSize", lambda g: [WARP]),
    ("get_sub_group_size", "", lambda g: _warp_size(g) if g.group_size % WARP else [WARP]),
    ("get_num_sub_groups", "gl_NumSubgroups", lambda g: [g.warps_a_group]),
    ("get_enqueued_num_sub_groups", "", lambda g: [g.warps_a_group]),
    ("get_sub_group_id", "gl_SubgroupID", lambda g: g.local_index // WARP),
    ("get_sub_group_local_id", "gl_SubgroupInvocationID", lambda g: g.local_index % WARP),
]
_FUNCTIONS = {name: get for name, _, get in _IDS}
_VARIABLES = {name: get for _, name, get in _IDS}


def builtin_value(m: Machine, name: str) -> Value | None:
    if name in ("true", "false"):
        return constant(name == "true", BOOL)
    if m.opencl:
        enumerated = name.startswith(("memory_order_", "memory_scope_"))
        return constant(0) if enumerated else _OPENCL.get(name)
    if name in _GLSL_LIMITS:
        return of(np.array([_GLSL_LIMITS[name]], np.int32))
    return of(np.asarray(_VARIABLES[name](m.grid), np.uint32)) if name in _VARIABLES else None


@builtin(opencl="|".join(_FUNCTIONS))
def _work_item(m: Machine, call: Node, dimension: Value | None = None) -> Value:
    data = np.asarray(_FUNCTIONS[call.text](m.grid))
    if data.ndim == 1:
        return convert(of(data), ULONG if "linear" in call.text else UINT)
    axis = convert(dimension or constant(0), UINT).data
    beyond = int("size" in call.text or "num" in call.text)
    if len(axis) == 1:
        return convert(of(data[:, axis[0]]), ULONG) if axis[0] < 3 else constant(beyond, ULONG)
    chosen = np.select([axis == i for i in range(3)], list(data.T), beyond)
    return convert(of(chosen), ULONG)
