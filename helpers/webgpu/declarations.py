"""What the host must know of a WGSL shader, since WebGPU cannot be asked."""

import re
from dataclasses import dataclass

_COMMENT_MARK = re.compile(r"//[^\n]*|/\*|\*/")
_BLOCK_MARK = re.compile(r"/\*|\*/")
_VARIABLE = re.compile(
    r"(?P<attributes>(?:@\s*\w+\s*\([^)]*\)\s*)+)var\b\s*(?:<(?P<space>[^>]*)>)?"
    r"\s*(?P<name>\w+)\s*:(?P<type>[^;]+);"
)
_SIZES = {"f32": 4, "i32": 4, "u32": 4, "vec2f": 8, "vec2<f32>": 8}  # each is its alignment too


@dataclass(frozen=True)
class Binding:
    binding: int
    kind: str  # uniform, read, read_write or texture
    name: str
    type: str


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    offset: int


def without_comments(text: str) -> str:
    """Block comments nest in WGSL."""
    kept, depth, at = [], 0, 0
    while mark := (_BLOCK_MARK if depth else _COMMENT_MARK).search(text, at):
        if not depth:
            kept.append(text[at : mark.start()])
        depth = max(0, depth + {"/*": 1, "*/": -1}.get(mark.group(), 0))
        at = mark.end()
    return " ".join([*kept, "" if depth else text[at:]])


def _number(text: str, what: str) -> int:
    if not (found := re.fullmatch(r"\s*(\d+)[iu]?\s*,?\s*", text)):
        raise ValueError(f"Write {what} with a plain number, not {text.strip()!r}.")
    return int(found[1])


def _squeezed(text: str) -> str:
    return "".join(text.split())


def bindings(text: str) -> list[Binding]:
    """The buffers and storage textures, in order of binding."""
    found = []
    for variable in _VARIABLE.finditer(without_comments(text)):
        attributes = dict(re.findall(r"(\w+)\s*\(([^)]*)\)", variable["attributes"]))
        name, kind_of = variable["name"], _squeezed(variable["type"])
        space = _squeezed(variable["space"] or "").split(",")
        if _number(attributes.get("group", "0"), "@group") != 0:
            raise ValueError(f"Put {name} in @group(0): the course binds no other group.")
        if space[0] in ("storage", "uniform"):
            kind = "read_write" if "read_write" in space else space[0].replace("storage", "read")
        elif kind_of == "texture_storage_2d<rgba8unorm,write>":
            kind = "texture"
        else:
            raise ValueError(
                f"{name} must be a storage buffer, a uniform or a "
                "texture_storage_2d<rgba8unorm, write>: the course binds nothing else."
            )
        number = _number(attributes.get("binding", ""), "@binding")
        found.append(Binding(number, kind, name, kind_of))
    return sorted(found, key=lambda each: each.binding)


def group_size(text: str) -> list[int]:
    found = re.search(r"@\s*workgroup_size\s*\(([^)]*)\)", without_comments(text))
    sides = found[1].strip().rstrip(",").split(",") if found else [""]
    return [*(_number(side, "@workgroup_size") for side in sides), 1, 1][:3]


def fields(text: str, struct: str) -> list[Field]:
    """The members of a struct of scalars and `vec2f`, with their offsets in bytes."""
    body = re.search(rf"\bstruct\s+{re.escape(struct)}\s*{{([^}}]*)}}", without_comments(text))
    if body is None:
        raise ValueError(f"The uniform's type must be a struct, not {struct}.")
    found, end = [], 0
    for member in filter(None, _squeezed(body[1]).split(",")):
        name, _, kind = member.partition(":")
        if kind not in _SIZES or not name.isidentifier():
            raise ValueError(f"{struct}.{name} must be a plain f32, i32, u32 or vec2f.")
        offset = -(-end // _SIZES[kind]) * _SIZES[kind]
        found.append(Field(name, kind, offset))
        end = offset + _SIZES[kind]
    return found
