"""Observes an answer's moderngl calls. Importing it wraps them.

A software renderer hides a missing memory barrier, so the rule is applied here: what a shader
has written needs, before each kind of use, a barrier with that use's bit.
"""

import weakref
from collections.abc import Iterator
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import moderngl
import numpy as np

from helpers.checking import datatypes
from helpers.checking.inside import analysis
from helpers.checking.inside.watch import Watch, observe
from helpers.checking.spec import POISON
from helpers.errors import GLError
from helpers.glcalls import check_gl, local_size
from helpers.sources import Source

TEXTURES = (moderngl.Texture, moderngl.Texture3D)
_IMAGE_TYPES = range(0x904C, 0x906D)
_SAMPLER_TYPES = {*range(0x8B5D, 0x8B65), *range(0x8DC0, 0x8DC6), *range(0x8DC9, 0x8DD9)}
#: For each kind of slot: the barrier that a shader's use needs, and the call that binds to it.
_SLOTS = {
    "buffer": ("SHADER_STORAGE", "bind_to_storage_buffer"),
    "image": ("SHADER_IMAGE_ACCESS", "bind_to_image"),
    "texture": ("TEXTURE_FETCH", "use"),
    "uniform": ("UNIFORM", "bind_to_uniform_block"),
}


@dataclass
class _Memory:
    """What is known of one buffer or texture."""

    dtype: Any = None
    line: int | None = None
    #: The line of the dispatch that wrote it, and the barrier bits issued since.
    written: int | None = None
    bits: int = 0


@dataclass
class Notes:
    #: Weak, since under gc_mode="auto" a dropped object is released, and so unbound.
    bound: dict[Any, tuple[Any, int, int]] = field(default_factory=dict)
    touched: list[_Memory] = field(default_factory=list)
    uniforms_set: set[tuple[int, str]] = field(default_factory=set)
    #: The slots that each shader has been seen to write.
    writes: dict[int, set[Any]] = field(default_factory=dict)
    #: Called with each object that GL uses, and at each finish().
    on_use: list[Any] = field(default_factory=list)
    on_finish: list[Any] = field(default_factory=list)


def _of(thing: Any) -> _Memory:
    return vars(thing).setdefault("_watched", _Memory())  # type: ignore[no-any-return]


def _use(watch: Watch, thing: Any, barrier: str | None, doing: str) -> None:
    if not isinstance(thing, (moderngl.Buffer, *TEXTURES)):
        return
    for callback in watch.notes_of(Notes).on_use:
        callback(thing)
    known = _of(thing)
    name = f"{barrier}_BARRIER_BIT"
    if barrier and known.written and not known.bits & getattr(moderngl, name):
        lack = "The barrier between them lacks the bit for this use" if known.bits else (
            "No memory barrier stands between them"
        )  # fmt: skip
        raise watch.mistake(
            "race",
            f"This {doing} that the dispatch of line {known.written} writes. {lack}, so a GPU may "
            f"give old values. Call gl.memory_barrier(moderngl.{name}) first.",
        )


def _uploaded(watch: Watch, thing: Any, data: Any) -> None:
    array = watch.host_array(data)
    _of(thing).dtype, _of(thing).line = getattr(array, "dtype", None), watch.line
    watch.record("upload", nbytes=len(data) if isinstance(data, bytes) else np.asarray(data).nbytes)


def _check_contiguous(watch: Watch, data: Any) -> None:
    if isinstance(data, np.ndarray) and not data.flags.c_contiguous:
        message = "This array is a view, such as `a.T`, whose bytes are in another order."
        raise watch.mistake("wrong-result", f"{message} Use np.ascontiguousarray.")


@observe(moderngl.Context, "buffer")
def _buffer(watch: Watch, real: Any, self: Any, data: Any = None, *args: Any, **more: Any) -> Any:
    _check_contiguous(watch, data)
    buffer = real(self, data, *args, **more)
    watch.record("allocate", nbytes=buffer.size)
    if data is not None:
        _uploaded(watch, buffer, data)
    elif buffer.size <= 2**26:
        buffer.write(bytes([POISON]) * buffer.size)  # reserved memory holds anything
    return buffer


def _texel_dtype(texture: Any) -> np.dtype[Any]:
    return np.dtype("u1" if texture.dtype == "f1" else texture.dtype.removeprefix("n"))


@observe(moderngl.Context, "texture", "texture3d")
def _texture(
    watch: Watch,
    real: Any,
    self: Any,
    size: Any,
    components: int,
    data: Any = None,
    *args: Any,
    **more: Any,
) -> Any:
    _check_contiguous(watch, data)
    array = watch.host_array(data)
    if array is not None and array.shape[:2] == tuple(size) != tuple(size)[::-1]:
        message = "A texture's size is (width, height), and an array's shape (height, width)."
        watch.suspect("wrong-result", message)
    try:
        texture = real(self, size, components, data, *args, **more)
    except moderngl.Error as error:
        if "size mismatch" not in str(error):
            raise
        given = f"The array is {array.dtype}. " if array is not None else ""
        message = f"{error}. {given}A texture takes bytes unless you say dtype='f4', for float32."
        raise watch.mistake("signature", message) from None
    nbytes = int(np.prod(size)) * components * _texel_dtype(texture).itemsize
    watch.record("allocate", nbytes=nbytes)
    if data is not None:
        watch.record("upload", nbytes=nbytes)
    return texture


@observe(moderngl.Buffer, "read", "read_into", "read_chunks", "read_chunks_into")
def _read_buffer(watch: Watch, real: Any, self: Any, *args: Any, **more: Any) -> Any:
    _use(watch, self, "BUFFER_UPDATE", "reads a buffer")
    return _downloaded(watch, real(self, *args, **more), args)


def _downloaded(watch: Watch, data: Any, args: tuple[Any, ...]) -> Any:
    into = args[0] if args else None
    if isinstance(into, moderngl.Buffer):
        _use(watch, into, "PIXEL_BUFFER", "overwrites a buffer")
        watch.record("copy", nbytes=into.size)
    else:
        watch.record("download", nbytes=len(data) if data is not None else np.asarray(into).nbytes)
        watch.waited("opengl")
    return data


@observe(moderngl.Buffer, "write")
def _write_buffer(watch: Watch, real: Any, self: Any, data: Any, *args: Any, **more: Any) -> None:
    _check_contiguous(watch, data)
    _use(watch, self, "BUFFER_UPDATE", "overwrites a buffer")
    real(self, data, *args, **more)
    _uploaded(watch, self, data)


@observe(moderngl.Buffer, "clear")
def _clear(watch: Watch, real: Any, self: Any, *args: Any, **more: Any) -> None:
    _use(watch, self, "BUFFER_UPDATE", "clears a buffer")
    real(self, *args, **more)


@observe(moderngl.Context, "copy_buffer")
def _copy(
    watch: Watch, real: Any, self: Any, dst: Any, src: Any, size: int = -1, *args: Any, **more: Any
) -> None:
    _use(watch, src, "BUFFER_UPDATE", "copies a buffer")
    _use(watch, dst, "BUFFER_UPDATE", "overwrites a buffer")
    real(self, dst, src, size, *args, **more)
    watch.record("copy", nbytes=src.size if size < 0 else size)


def _read_texture(watch: Watch, real: Any, self: Any, *args: Any, **more: Any) -> Any:
    _use(watch, self, "TEXTURE_UPDATE", "reads a texture")
    return _downloaded(watch, real(self, *args, **more), args)


def _write_texture(watch: Watch, real: Any, self: Any, data: Any, *args: Any, **more: Any) -> None:
    _check_contiguous(watch, data)
    _use(watch, self, "TEXTURE_UPDATE", "overwrites a texture")
    _use(watch, data, "PIXEL_BUFFER", "fills a texture from a buffer")
    real(self, data, *args, **more)
    if isinstance(data, moderngl.Buffer):
        watch.record("copy", nbytes=data.size)
    else:
        _uploaded(watch, self, data)


@observe(moderngl.Framebuffer, "read", "read_into")
def _read_framebuffer(watch: Watch, real: Any, self: Any, *args: Any, **more: Any) -> Any:
    for texture in self.color_attachments or ():
        _use(watch, texture, "FRAMEBUFFER", "reads, through a framebuffer, a texture")
    return _downloaded(watch, real(self, *args, **more), args)


def _free(watch: Watch, real: Any, self: Any) -> None:
    if not isinstance(self.mglo, moderngl.InvalidObject):
        watch.record("free")
    real(self)


def _bind(watch: Watch, slot: Any, thing: Any, offset: int = 0, size: int = -1) -> None:
    watch.notes_of(Notes).bound[slot] = weakref.ref(thing), offset, size


@observe(moderngl.Buffer, "bind_to_storage_buffer", "bind_to_uniform_block")
def _bind_buffer(
    watch: Watch, real: Any, self: Any, binding: int = 0, offset: int = 0, size: int = -1
) -> None:
    real(self, binding, offset, size)
    _bind(
        watch, binding if "storage" in real.__name__ else ("uniform", binding), self, offset, size
    )


def _bind_image(watch: Watch, real: Any, self: Any, unit: int, *args: Any, **more: Any) -> None:
    if self.components == 3:
        raise watch.mistake("signature", "An image has 1, 2 or 4 components, never 3.")
    real(self, unit, *args, **more)
    _bind(watch, ("image", unit), self)


def _bind_texture(watch: Watch, real: Any, self: Any, location: int = 0) -> None:
    real(self, location)
    _bind(watch, ("texture", location), self)


observe(moderngl.Buffer, "release")(_free)
for _texture_class in TEXTURES:
    observe(_texture_class, "read", "read_into")(_read_texture)
    observe(_texture_class, "write")(_write_texture)
    observe(_texture_class, "release")(_free)
    observe(_texture_class, "bind_to_image")(_bind_image)
    observe(_texture_class, "use")(_bind_texture)


@observe(moderngl.Context, "memory_barrier")
def _barrier(
    watch: Watch, real: Any, self: Any, barriers: int = moderngl.ALL_BARRIER_BITS, **more: Any
) -> None:
    real(self, barriers, **more)
    watch.record("barrier", bits=barriers)
    for known in watch.notes_of(Notes).touched:
        known.bits |= barriers


@observe(moderngl.Context, "finish")
def _finish(watch: Watch, real: Any, self: Any) -> None:
    real(self)
    watch.waited("opengl")
    for callback in watch.notes_of(Notes).on_finish:
        callback()


@observe(moderngl.Context, "compute_shader")
def _build(watch: Watch, real: Any, self: Any, source: Any) -> Any:
    watch.record("build")
    shader = real(self, source)
    shader.extra = Source(source) if isinstance(source, str) else None
    return shader


@observe(moderngl.Uniform, "write")
def _set_uniform(watch: Watch, real: Any, self: Any, data: Any) -> None:
    real(self, data)
    watch.notes_of(Notes).uniforms_set.add((self.program_obj, self.name))


def _slots(program: Any) -> Iterator[tuple[Any, str]]:
    """The slots that a program uses, and its name for each."""
    for name in program:
        member = program[name]
        if isinstance(member, moderngl.StorageBlock):
            yield member.binding, name
        elif isinstance(member, moderngl.UniformBlock):
            yield ("uniform", member.binding), name
        elif isinstance(member, moderngl.Uniform) and member.array_length == 1:
            if member.gl_type in _IMAGE_TYPES:
                yield ("image", member.value), name
            elif member.gl_type in _SAMPLER_TYPES:
                yield ("texture", member.value), name


def _bound_to(watch: Watch, program: Any, only_written: set[Any]) -> dict[Any, Any]:
    """What a program is about to use, once that is seen to be allowed."""
    things = {}
    for slot, name in _slots(program):
        kind, number = ("buffer", slot) if isinstance(slot, int) else slot
        barrier, binder = _SLOTS[kind]
        reference = watch.notes_of(Notes).bound.get(slot)
        thing = reference[0]() if reference else None
        if thing is None or isinstance(thing.mglo, moderngl.InvalidObject):
            gone = "What was bound there has been released: keep it in a variable."
            fix = gone if reference else f"Call {binder}({number}) on yours first."
            message = f"The shader's {name} is at binding {number}, where nothing is bound. {fix}"
            raise watch.mistake("signature", message)
        noun = "a buffer" if isinstance(thing, moderngl.Buffer) else "a texture"
        _use(watch, thing, None if slot in only_written else barrier, f"runs a shader on {noun}")
        things[slot] = thing
    return things


def _uniforms(watch: Watch, shader: Any) -> dict[str, Any]:
    values = {}
    for name in shader:
        member = shader[name]
        opaque = (*_IMAGE_TYPES, *_SAMPLER_TYPES)
        if isinstance(member, moderngl.Uniform) and member.gl_type not in opaque:
            values[name] = member.value
            was_set = (member.program_obj, member.name) in watch.notes_of(Notes).uniforms_set
            if not was_set and not np.any(member.value):
                message = f"The uniform {name} has not been set, so it is 0. Set shader[{name!r}]."
                watch.suspect("signature", message)
    return values


def _check_types(watch: Watch, declared: dict[str, Any], things: dict[Any, Any]) -> None:
    for block in declared.get("blocks", []):
        if block["slot"] in things:
            known = _of(things[block["slot"]])
            watch.check_dtype(known.dtype, known.line, block["member"], block["type"])
            records = known.dtype is not None and known.dtype.names
            if records and block["stride"] not in (None, known.dtype.itemsize):
                message = f"This array's records are {known.dtype.itemsize} bytes long, and "
                message += f"the shader's {block['member']} has them {block['stride']} apart."
                watch.suspect("signature", message, known.line)
    for image in declared.get("images", []):
        if image["slot"] in things and image["format"]:
            texture = things[image["slot"]]
            actual = datatypes.image_format(_texel_dtype(texture), texture.components)
            if actual != image["format"] and not texture.dtype.startswith("u"):
                raise watch.mistake(
                    "signature",
                    f"The shader declares {image['member']} as {image['format']}, and the texture "
                    f"is {actual} ({texture.components} components, dtype={texture.dtype!r}).",
                )


def _contents(watch: Watch, shader: Any, things: dict[Any, Any]) -> dict[Any, np.ndarray]:
    shader.ctx.memory_barrier()
    arrays = {}
    for slot, thing in things.items():
        if isinstance(thing, moderngl.Buffer):
            _, offset, size = watch.notes_of(Notes).bound[slot]
            arrays[slot] = np.frombuffer(read(thing, size, offset), np.uint8)
        else:
            texels = np.frombuffer(thing.read(), _texel_dtype(thing))
            arrays[slot] = texels.reshape(*thing.size[::-1], thing.components)
    return arrays


def read(buffer: Any, size: int = -1, offset: int = 0) -> bytes:
    """Through a copy, which works on a mapped buffer too."""
    copy = buffer.ctx.buffer(reserve=buffer.size)
    buffer.ctx.copy_buffer(copy, buffer)
    return bytes(copy.read(size, offset))


@observe(moderngl.ComputeShader, "run")
def _dispatch(
    watch: Watch, real: Any, self: Any, group_x: Any = 1, group_y: Any = 1, group_z: Any = 1
) -> None:
    notes: Notes = watch.notes_of(Notes)
    groups = (group_x, group_y, group_z)
    if not all(isinstance(n, Integral) for n in groups):
        message = "run() takes up to three whole numbers of groups. `/` gives a float, `//` an int."
        raise watch.mistake("signature", message)
    with watch.off_the_clock():
        group = local_size(self)
        size = tuple(int(n) * g for n, g in zip(groups, group, strict=True))
        watch.launching(size, group)
        source = self.extra if isinstance(self.extra, Source) else Source("")
        declared = analysis.describe(source.text, dict(source.defines), "glsl")
        parts = [*declared.get("blocks", []), *declared.get("images", [])]
        only_written = {part["slot"] for part in parts if part["access"] == "writeonly"}
        things = _bound_to(watch, self, only_written)
        uniforms = _uniforms(watch, self)
        _check_types(watch, declared, things)
        first = self.glo not in notes.writes
        trace = watch.should_trace((self.glo, groups), size)
        before = _contents(watch, self, things) if first or trace else {}
        if trace and parts:
            job = {"text": source.text, "defines": source.defines, "groups": groups}
            job |= {"uniforms": uniforms, "sampling": {}}
            watch.judge_trace(analysis.glsl(job, before, []), "the shader")
    watch.record("launch", kernel="main", size=size, group=group)
    real(self, *groups)
    try:
        check_gl("Many drivers allow only 65,535 groups along an axis.")
    except GLError as error:
        raise watch.mistake("signature", " ".join(str(error).split())) from None
    written = notes.writes.setdefault(self.glo, set(only_written))
    if before:
        self.ctx.finish()
        with watch.off_the_clock():
            after = _contents(watch, self, things)
            written |= {slot for slot in before if before[slot].tobytes() != after[slot].tobytes()}
    for slot in written & things.keys():
        known = _of(things[slot])
        known.written, known.bits = watch.line, 0
        if not any(known is other for other in notes.touched):
            notes.touched.append(known)
    watch.queued["opengl"] = watch.line


@observe(moderngl.VertexArray, "render")
def _draw(watch: Watch, real: Any, self: Any, *args: Any, **more: Any) -> None:
    for buffer, *_ in self._content:
        _use(watch, buffer, "VERTEX_ATTRIB_ARRAY", "draws from a buffer")
    _use(watch, self.index_buffer, "ELEMENT_ARRAY", "takes its indexes from a buffer")
    _bound_to(watch, self.program, set())
    watch.record("draw")
    real(self, *args, **more)
    watch.queued["opengl"] = watch.line
