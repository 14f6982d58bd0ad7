"""Observes an answer's pyopencl calls. Importing it wraps them."""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
import pyopencl as cl

from helpers.checking import datatypes
from helpers.checking.inside import analysis, opencl
from helpers.checking.inside.watch import Watch, called_by_answer, observe
from helpers.checking.spec import POISON
from helpers.sources import source_of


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


def _used(watch: Watch, *things: Any) -> None:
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


@observe(cl.Buffer, "__init__")
def _buffer(
    watch: Watch, real: Any, self: Any, context: Any, flags: int, size: int = 0, hostbuf: Any = None
) -> None:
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
        real(self, context, flags | cl.mem_flags.COPY_HOST_PTR, size, poison)
    else:
        real(self, context, flags, size, hostbuf)
    watch.notes_of(Notes).memory[self.int_ptr] = _Memory()
    watch.record("allocate", nbytes=self.size)
    if hostbuf is not None:
        _uploaded(watch, self, hostbuf)


@observe(cl.MemoryObject, "release")
def _free(watch: Watch, real: Any, self: Any) -> None:
    watch.record("free")
    real(self)


@observe(cl, "enqueue_copy")
def _copy(watch: Watch, real: Any, queue: Any, dest: Any, src: Any, **options: Any) -> Any:
    notes: Notes = watch.notes_of(Notes)
    to_device, from_device = (isinstance(x, cl.MemoryObjectHolder) for x in (dest, src))
    _used(watch, dest, src)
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


@observe(cl.Program, "build")
def _build(watch: Watch, real: Any, self: Any, options: Any = None, *args: Any, **more: Any) -> Any:
    watch.record("build")
    watch.notes_of(Notes).programs.append((self, bool(options)))
    try:
        return real(self, options, *args, **more)
    except cl.Error as error:
        if not called_by_answer():
            raise
        from helpers.buildlogs import first_error

        cause = first_error(str(error), "").cause
        watch.suspect("compile", f"The kernel does not build: {cause}")
        raise


@observe(cl.Kernel, "set_scalar_arg_dtypes", "set_arg_types")
def _converts(watch: Watch, real: Any, self: Any, *args: Any) -> None:
    watch.notes_of(Notes).converted.add(self.int_ptr)
    real(self, *args)


def _parameters(kernel: Any) -> list[dict[str, Any]]:
    try:
        source = source_of(kernel)
    except cl.Error:
        return []
    described = analysis.describe(source.text, dict(source.defines), "opencl")
    return list(described.get("kernels", {}).get(kernel.function_name, []))


def _check_scalar(watch: Watch, parameter: dict[str, Any], arg: Any) -> None:
    name, declared = parameter["name"], datatypes.parse(parameter["type"])
    if declared is None or declared[1] > 1:
        return
    fix = f"`{name}` is {parameter['type']}, so pass np.{declared[0]}(…)."
    if isinstance(arg, np.generic | np.ndarray):
        if arg.nbytes != declared[0].itemsize:
            raise watch.mistake(
                "signature", f"This passes {arg.nbytes} bytes of {arg.dtype}. {fix}"
            )
        if not datatypes.alike(arg.dtype, declared[0]):
            message = f"This passes an np.{arg.dtype}, whose bits are not converted. {fix}"
            watch.suspect("signature", message)
    elif isinstance(arg, int | float):
        message = f"A Python {type(arg).__name__} has no fixed size, and OpenCL needs one. {fix}"
        raise watch.mistake("signature", message)
    elif isinstance(arg, cl.MemoryObjectHolder):
        raise watch.mistake("signature", f"This passes a buffer. {fix} Is the order right?")


def _check_argument(watch: Watch, kernel: Any, parameter: dict[str, Any], arg: Any) -> None:
    name = parameter["name"]
    given = "a NumPy array" if isinstance(arg, np.ndarray) else f"a {type(arg).__name__}"
    if not parameter["pointer"]:
        if kernel.int_ptr not in watch.notes_of(Notes).converted:
            _check_scalar(watch, parameter, arg)
    elif parameter["space"] == "local":
        if not isinstance(arg, cl.LocalMemory):
            message = f"`{name}` needs cl.LocalMemory(nbytes), and this passes {given}."
            raise watch.mistake("signature", message)
    elif not isinstance(arg, cl.MemoryObjectHolder | cl.SVMPointer | None):
        why = " The device cannot see the host's arrays." * isinstance(arg, np.ndarray)
        raise watch.mistake(
            "signature", f"`{name}` needs a cl.Buffer, and this passes {given}.{why}"
        )


def _set_all(watch: Watch, kernel: Any, args: tuple[Any, ...]) -> None:
    with watch.off_the_clock():
        parameters = _parameters(kernel)
    if len(args) != kernel.num_args:
        names = f" ({', '.join(p['name'] for p in parameters)})" if parameters else ""
        message = f"{kernel.function_name} takes {kernel.num_args} arguments{names}"
        raise watch.mistake("signature", f"{message}, and this passes {len(args)}.")
    for parameter, arg in zip(parameters, args, strict=False):
        _check_argument(watch, kernel, parameter, arg)
    watch.notes_of(Notes).args[kernel.int_ptr] = dict(enumerate(args))


@observe(cl.Kernel, "set_args")
def _set_args(watch: Watch, real: Any, self: Any, *args: Any) -> None:
    if called_by_answer():
        _set_all(watch, self, args)
    real(self, *args)


@observe(cl.Kernel, "set_arg")
def _set_arg(watch: Watch, real: Any, self: Any, index: int, arg: Any) -> None:
    for parameter in _parameters(self)[index : index + 1]:
        _check_argument(watch, self, parameter, arg)
    real(self, index, arg)
    watch.notes_of(Notes).args.setdefault(self.int_ptr, {})[index] = arg


def _check_sizes(watch: Watch, size: Any, group: Any, options: dict[str, Any]) -> None:
    for title, extent in (("global", size), ("local", group)):
        if extent is None and title == "local":
            continue
        if not isinstance(extent, tuple | list | np.ndarray):
            message = f"The {title} size is a tuple, even in one dimension: (64,). A launch reads "
            raise watch.mistake("signature", message + "kernel(queue, global, local, arguments…).")
        if not all(isinstance(n, Integral) for n in extent):
            message = f"The {title} size is {tuple(extent)}, and sizes are whole numbers."
            raise watch.mistake("signature", f"{message} `/` gives a float, `//` an int.")
    if group is None or options.get("g_times_l"):
        return
    if len(size) != len(group):
        raise watch.mistake("signature", "The global and local sizes need the same number of axes.")
    if any(g < 1 or n % g for n, g in zip(size, group, strict=True)):
        raise watch.mistake(
            "signature",
            f"The global size {tuple(map(int, size))} is no multiple of the local size "
            f"{tuple(map(int, group))}. It counts work-items, not groups: round it up.",
        )


def _trace(watch: Watch, queue: Any, kernel: Any, size: Any, group: Any, args: list[Any]) -> None:
    parameters, source = _parameters(kernel), source_of(kernel)
    arrays, described = {}, []
    for parameter, arg in zip(parameters, args, strict=False):
        declared = datatypes.parse(parameter["type"])
        if isinstance(arg, cl.Buffer) and arg.size <= 2**24:
            described.append(["buffer", arg.int_ptr])
            whole = declared and arg.size % declared[0].itemsize == 0
            dtype = declared[0] if declared and whole else np.uint8
            arrays[arg.int_ptr] = np.frombuffer(opencl.read(queue, arg), dtype)
        elif isinstance(arg, cl.LocalMemory):
            described.append(["local", arg.size])
        elif isinstance(arg, np.generic) and declared and declared[1] == 1:
            described.append(["value", arg.view(declared[0])])
        else:
            return
    job = {"text": source.text, "defines": source.defines, "kernel": kernel.function_name}
    job |= {"size": size, "group": group, "args": described}
    if len(described) == len(args):
        watch.judge_trace(analysis.opencl(job, arrays, []), kernel.function_name)


def _launch(
    watch: Watch, go: Any, queue: Any, kernel: Any, size: Any, group: Any, options: Any
) -> Any:
    notes: Notes = watch.notes_of(Notes)
    args = [arg for _, arg in sorted(notes.args.get(kernel.int_ptr, {}).items())]
    if options.get("g_times_l"):
        size = np.multiply(size, group)
    size, group = tuple(map(int, size)), None if group is None else tuple(map(int, group))
    watch.launching(size, group)
    _used(watch, *args)
    with watch.off_the_clock():
        for parameter, arg in zip(_parameters(kernel) if args else [], args, strict=False):
            if isinstance(arg, cl.Buffer):
                known = notes.of(arg)
                watch.check_dtype(known.dtype, known.line, parameter["name"], parameter["type"])
                if not parameter["const"] and parameter["space"] == "global":
                    known.written_as, known.unread = (parameter["name"], parameter["type"]), True
                    if arg.flags & cl.mem_flags.READ_ONLY:
                        message = f"The buffer for `{parameter['name']}` is READ_ONLY."
                        watch.suspect("signature", f"{message} The flag is the kernel's view.")
        plain = not any(options.get(name) for name in ("global_offset", "global_work_offset"))
        plain = plain and kernel.int_ptr not in notes.converted
        plain = plain and not any(had_options for _, had_options in notes.programs)
        key = (kernel.function_name, size, group, *(getattr(a, "size", 0) for a in args))
        if args and plain and watch.should_trace(key, size):
            _trace(watch, queue, kernel, size, group, args)
    details = watch.record("launch", kernel=kernel.function_name, size=size, group=group)
    event = go()
    notes.launches.append((event, details))
    watch.queued["opencl"] = watch.line
    return event


@observe(cl.Kernel, "__call__")
def _call(watch: Watch, real: Any, self: Any, *args: Any, **options: Any) -> Any:
    if len(args) < 3 or not isinstance(args[0], cl.CommandQueue):
        message = "A launch reads kernel(queue, global_size, local_size, arguments…)."
        raise watch.mistake("signature", message)
    queue, size, group = args[:3]
    if called_by_answer():
        _check_sizes(watch, size, group, options)
        _set_all(watch, self, args[3:])
    return _launch(watch, lambda: real(self, *args, **options), queue, self, size, group, options)


@observe(cl, "enqueue_nd_range_kernel")
def _enqueue(
    watch: Watch,
    real: Any,
    queue: Any,
    kernel: Any,
    global_work_size: Any,
    local_work_size: Any,
    global_work_offset: Any = None,
    *rest: Any,
    **options: Any,
) -> Any:
    size, group = global_work_size, local_work_size
    _check_sizes(watch, size, group, options)
    done = watch.notes_of(Notes).args.get(kernel.int_ptr, {})
    if called_by_answer() and (unset := [k for k in range(kernel.num_args) if k not in done]):
        message = f"Argument {unset[0]} of {kernel.function_name} has not been set."
        raise watch.mistake("signature", message)

    def go() -> Any:
        return real(queue, kernel, size, group, global_work_offset, *rest, **options)

    return _launch(
        watch, go, queue, kernel, size, group, {**options, "global_offset": global_work_offset}
    )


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
