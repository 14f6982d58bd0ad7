"""The bubblewrap command that gives one student a machine of their own.

They see the system's programs, the course without its solutions, the GPUs, their own files and
their own processes. They share the machine's network.
"""

import itertools
import os
import pwd
import sys
from collections.abc import Iterable
from pathlib import Path

from helpers import paths

HOME = "/home/student"
ENTRY = Path(__file__).resolve().with_name("singleuser.py")
MOST_THREADS = 1024
FIRST_UID = 50_000
SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/sys", "/opt/intel", "/opt/rocm")
# Not all of /etc, where the hub's own user may be able to read a private key.
SETTINGS = (
    *("alternatives", "ld.so.cache", "fonts", "localtime", "mime.types", "os-release", "profile"),
    *("OpenCL", "glvnd", "passwd", "group", "nsswitch.conf", "hosts", "resolv.conf", "ssl/certs"),
)
GPUS = ("nvidia*", "dri/render*", "kfd", "dxg")


def read_only() -> list[Path]:
    shown = (
        *SYSTEM,
        *(f"/etc/{name}" for name in SETTINGS),
        sys.base_prefix,
        sys.prefix,
        str(ENTRY),
    )
    return [path for path in map(Path, dict.fromkeys(shown)) if path.exists()]


def make_place(students: Path, name: str) -> Path:
    """A student's folder. They may write in its `home` and `tmp`, but cannot replace those."""
    place = students / name
    for part in ("home", "tmp"):
        (place / part).mkdir(parents=True, exist_ok=True)
    if os.geteuid() == 0:
        # Nobody's code may run as root. A number that no account has is enough for a user.
        owner = (place / "home").stat().st_uid
        if owner == 0:
            taken = {home.stat().st_uid for home in students.glob("*/home")}
            taken |= {account.pw_uid for account in pwd.getpwall()}
            owner = next(uid for uid in itertools.count(FIRST_UID) if uid not in taken)
        for part in ("home", "tmp"):
            os.chown(place / part, owner, owner)
    return place


def _bind(how: str, source: Path, target: Path) -> list[str]:
    """bubblewrap would make the missing parents so that only their owner could enter."""
    parents = [word for parent in reversed(target.parents[:-1]) for word in ("--dir", str(parent))]
    return [*parents, how, str(source), str(target)]


def command(
    place: Path, course: Path, cores: Iterable[int] | None, memory: int | None
) -> list[str]:
    """What to put before a command. `course` appears where the hub's own checkout is."""
    gpus = sorted(device for pattern in GPUS for device in Path("/dev").glob(pattern))
    words = ["bwrap", "--die-with-parent", "--new-session", "--unshare-pid", "--unshare-ipc"]
    words += ["--proc", "/proc", "--dev", "/dev"]
    words += _bind("--bind", place / "tmp", Path("/tmp"))
    words += _bind("--bind", place / "tmp", Path("/dev/shm"))
    words += _bind("--bind", place / "home", Path(HOME))
    for path in read_only():
        if path.is_symlink() and path.resolve().is_relative_to("/usr") and len(path.parts) == 2:
            # /lib must stay a link: PoCL finds its headers at /lib/ARCH/../../share.
            words += ["--symlink", str(path.resolve()), str(path)]
        else:
            words += _bind("--ro-bind", path, path)
    for part in sorted(course.glob("[!.]*")):
        words += _bind("--ro-bind", part, paths.COURSE / part.name)
    for device in gpus:
        words += _bind("--dev-bind", device, device)
    words += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", HOME]
    if os.geteuid() == 0:
        uid = (place / "home").stat().st_uid
        groups = ",".join(map(str, {uid, *(device.stat().st_gid for device in gpus)} - {0}))
        words += ["--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--"]
        words += ["/usr/bin/setpriv", f"--reuid={uid}", f"--regid={uid}", f"--groups={groups}"]
        words += ["--inh-caps=-all", "--no-new-privs"]
    else:
        words += ["--unshare-user"]
    words += ["--", "prlimit", f"--nproc={MOST_THREADS}", "--core=0"]
    words += [f"--data={memory}"] if memory else []
    return words + (["taskset", "--cpu-list", ",".join(map(str, cores))] if cores else [])
