"""Observes an answer's OpenCL buffers, copies and waits. Importing it wraps those calls."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
import pyopencl as cl

from helpers.checking.inside.watch import Watch, observe
from helpers.checking.spec import POISON


@dataclass
class _Memory:
    """What is known of one buffer."""

    dtype: Any = None
    line: int | None = None
    #: The name and element type of the parameter through which a kernel may have written it.
    written_as: tuple[str, str] | None = None
    unread: bool = False
    filled: bool = False


@dataclass
class Notes:
    memory: dict[int, _Memory] = field(default_factory=dict)
    args: dict[int, dict[int, Any]] = field(default_factory=dict)
    converted: set[int] = field(default_factory=set)
    #: Kept, since some drivers forget a dropped program's source. True if it had build options.
    programs: list[tuple[cl.Program, bool]] = field(default_factory=list)
    launches: list[tuple[Any, dict[str, Any]]] = field(default_factory=list)
    #: Called with each memory object that a command uses, and when the queue has drained.
    on_use: list[Any] = field(default_factory=list)
    on_drained: list[Any] = field(default_factory=list)

    def of(self, memory: Any) -> _Memory:
        return self.memory.setdefault(memory.int_ptr, _Memory())


def _drained(watch: Watch) -> None:
    watch.waited("opencl")
    for callback in watch.notes_of(Notes).on_drained:
        callback()


def used(watch: Watch, *things: Any) -> None:
    for thing in things:
        if isinstance(thing, cl.MemoryObjectHolder):
            for callback in watch.notes_of(Notes).on_use:
                callback(thing)


def _uploaded(watch: Watch, memory: Any, data: Any) -> None:
    array = watch.host_array(data)
    watch.check_order(array)
    known = watch.notes_of(Notes).of(memory)
    known.dtype, known.line = getattr(array, "dtype", None), watch.line
    known.filled = True
    watch.record("upload", nbytes=memoryview(data).nbytes if array is None else array.nbytes)


_REAL_BUFFER = cl.Buffer


class _LikeBuffer(type):
    """pyopencl's constructor is native and cannot be wrapped, so a stand-in takes its name."""

    def __call__(cls, *args: Any, **options: Any) -> Any:
        return _REAL_BUFFER(*args, **options)

    def __instancecheck__(cls, thing: Any) -> bool:
        return isinstance(thing, _REAL_BUFFER)

    def __getattr__(cls, name: str) -> Any:
        return getattr(_REAL_BUFFER, name)


vars(cl)["Buffer"] = _LikeBuffer("Buffer", (), {})


@observe(_LikeBuffer, "__call__")
def _buffer(
    watch: Watch, real: Any, cls: Any, context: Any, flags: int, size: int = 0, hostbuf: Any = None
) -> Any:
    takes_host = flags & (cl.mem_flags.COPY_HOST_PTR | cl.mem_flags.USE_HOST_PTR)
    if hostbuf is not None and not takes_host:
        raise watch.mistake("signature", "hostbuf= needs the flag cl.mem_flags.COPY_HOST_PTR.")
    if isinstance(hostbuf, np.ndarray) and not hostbuf.flags.forc:
        message = "This array is a view with gaps. Copy it first, with np.ascontiguousarray."
        raise watch.mistake("signature", message)
    if not isinstance(size, Integral):
        message = "The third argument is the size in bytes, an int. Pass data as hostbuf=."
        raise watch.mistake("signature", message)
    if hostbuf is None and not takes_host and 0 < int(size) <= 2**26:
        # Poisoned, so that what an earlier buffer left there cannot pass for a result.
        poison = bytes([POISON]) * int(size)
        buffer = real(cls, context, flags | cl.mem_flags.COPY_HOST_PTR, size, poison)
    else:
        buffer = real(cls, context, flags, size, hostbuf)
    watch.notes_of(Notes).memory[buffer.int_ptr] = _Memory()
    watch.record("allocate", nbytes=buffer.size)
    if hostbuf is not None:
        _uploaded(watch, buffer, hostbuf)
    return buffer


@observe(cl.MemoryObject, "release")
def _free(watch: Watch, real: Any, self: Any) -> None:
    watch.record("free")
    real(self)


@observe(cl, "enqueue_copy")
def _copy(watch: Watch, real: Any, queue: Any, dest: Any, src: Any, **options: Any) -> Any:
    notes: Notes = watch.notes_of(Notes)
    to_device, from_device = (isinstance(x, cl.MemoryObjectHolder) for x in (dest, src))
    used(watch, dest, src)
    host, device = (src, dest) if to_device else (dest, src)
    if to_device != from_device and isinstance(host, np.ndarray):
        known = notes.of(device)
        if to_device and known.unread:
            watch.suspect(
                "wrong-result",
                "This copies the array into the buffer, over the kernel's result. The destination "
                "comes first: cl.enqueue_copy(queue, array, buffer) reads a buffer back.",
            )
        if from_device and known.written_as:
            watch.check_dtype(host.dtype, watch.line, *known.written_as)
        if from_device and not known.filled and not notes.launches:
            watch.suspect(
                "wrong-result",
                "This copies a buffer that holds nothing yet over the array. The destination "
                "comes first: cl.enqueue_copy(queue, buffer, array) fills a buffer.",
            )
        if isinstance(device, cl.Buffer) and not options and host.nbytes > device.size:
            message = f"The array has {host.nbytes:,} bytes, and the buffer only {device.size:,}."
            raise watch.mistake("out-of-bounds", message)
    event = real(queue, dest, src, **options)
    if to_device and from_device:
        watch.record("copy", nbytes=options.get("byte_count", min(dest.size, src.size)))
    elif to_device:
        _uploaded(watch, dest, src)
    else:
        watch.check_order(watch.host_array(dest))
        notes.of(src).unread = False
        watch.record("download", nbytes=np.asarray(dest).nbytes)
    if to_device != from_device and options.get("is_blocking", True):
        _drained(watch)
    return event


@observe(cl, "enqueue_map_buffer")
def _map(watch: Watch, real: Any, *args: Any, **options: Any) -> Any:
    mapped = real(*args, **options)
    if options.get("is_blocking", True):
        _drained(watch)
    return mapped


@observe(cl.CommandQueue, "finish", "__exit__")
def _finish(watch: Watch, real: Any, *args: Any) -> Any:
    result = real(*args)
    _drained(watch)
    return result


def _waited_for(watch: Watch, events: list[Any]) -> None:
    """A queue runs in order, so only an older launch's event leaves work behind it."""
    launches = [event.int_ptr for event, _ in watch.notes_of(Notes).launches]
    if any(event.int_ptr not in launches for event in events):
        _drained(watch)
    elif launches and any(event.int_ptr == launches[-1] for event in events):
        watch.waited("opencl")


@observe(cl.Event, "wait")
def _wait(watch: Watch, real: Any, self: Any) -> None:
    real(self)
    _waited_for(watch, [self])


@observe(cl, "wait_for_events")
def _wait_for_all(watch: Watch, real: Any, events: Any) -> None:
    events = list(events)
    real(events)
    _waited_for(watch, events)


@observe(cl.Event, "get_profiling_info")
def _profile(watch: Watch, real: Any, self: Any, what: Any) -> Any:
    launches = [event.int_ptr for event, _ in watch.notes_of(Notes).launches]
    if "opencl" in watch.queued and launches[-1:] == [self.int_ptr]:
        message = "An event has no times until its command has finished. Call event.wait() first."
        raise watch.mistake("wrong-result", message)
    return real(self, what)


def add_times(watch: Watch) -> None:
    """Wait for the answer's launches, and put their device times in the log."""
    for event, details in watch.notes_of(Notes).launches:
        event.wait()
        try:
            details["ms"] = (event.profile.end - event.profile.start) / 1e6
        except cl.Error:
            continue  # a queue without profiling


def given(watch: Watch, memory: Any) -> None:
    """Memory that the exercise has filled."""
    watch.notes_of(Notes).of(memory).filled = True
