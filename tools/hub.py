"""Run the real hub on loopback and use it as students do, for the tests and the benchmark."""

import json
import os
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote

import psutil
import requests
import websocket

ROOT = Path(__file__).resolve().parents[1]
COMMAND = [sys.executable, "-m", "jupyterhub", "-f", str(ROOT / "hub" / "jupyterhub_config.py")]
PATIENCE = 300


def wait_until(reached: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not reached():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {PATIENCE} s for {what}.")
        time.sleep(0.3)


def _free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        probes = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


def _session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False  # no proxy stands between us and loopback
    return session


class Hub:
    """The shipped configuration. Only its ports differ, and the `settings` that are given."""

    def __init__(self, folder: Path, settings: dict[str, Any] | None = None) -> None:
        self.folder, self.log = folder, folder.with_name(f"{folder.name}.log")
        self.url, api, proxy = (f"http://127.0.0.1:{port}" for port in _free_ports(3))
        self.env = {**os.environ, "GPUCOURSE_HUB": str(folder)}
        self.env.pop("PYTEST_CURRENT_TEST", None)
        own = {
            "JupyterHub.bind_url": self.url,
            "JupyterHub.hub_bind_url": api,
            "ConfigurableHTTPProxy.api_url": proxy,
            **(settings or {}),
        }
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lines = [f"c.{name} = {value!r}\n" for name, value in own.items()]
        (folder / "settings.py").write_text("".join(lines), encoding="utf-8")

    def accounts(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-m", "hub.accounts", *arguments]
        return subprocess.run(
            command, cwd=ROOT, env=self.env, capture_output=True, encoding="utf-8"
        )

    def enrol(self, *names: str) -> list["Student"]:
        lines = self.accounts("add", *names).stdout.splitlines()
        return [Student(self, *line.split(",")) for line in lines]

    def _is_up(self) -> bool:
        if self.process.poll() is not None:
            raise RuntimeError(f"The hub did not start:\n{self.log.read_text(encoding='utf-8')}")
        with suppress(requests.RequestException), _session() as session:
            return session.get(f"{self.url}/hub/health", timeout=10).ok
        return False

    def __enter__(self) -> Self:
        with self.log.open("wb") as log:
            self.process = psutil.Popen(
                COMMAND, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        with ExitStack() as on_failure:
            on_failure.push(self)
            wait_until(self._is_up, "the hub")
            on_failure.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(psutil.NoSuchProcess):
            for process in [self.process, *self.process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()


class Student:
    """Has only what a browser would: a name, a password and cookies."""

    def __init__(self, hub: Hub, name: str, password: str) -> None:
        self.hub, self.name, self.password = hub, name, password
        self.prefix = f"/user/{quote(name, safe='@~')}/"
        self.url = hub.url + self.prefix
        self.session = _session()

    def log_in(self) -> bool:
        page = f"{self.hub.url}/hub/login"
        self.session.get(page, timeout=PATIENCE)
        form = {"username": self.name, "password": self.password, "_xsrf": self._xsrf("/hub/")}
        return self.session.post(page, form, allow_redirects=False, timeout=PATIENCE).is_redirect

    def _xsrf(self, path: str) -> str:
        return self.session.cookies.get("_xsrf", path=path) or ""

    def is_served(self) -> bool:
        headers = {"X-XSRFToken": self._xsrf("/hub/")}
        model = self.session.get(f"{self.hub.url}/hub/api/user", headers=headers, timeout=PATIENCE)
        return bool(model.json().get("server")) and not model.json()["pending"]

    def open_lab(self) -> None:
        if not self.log_in():
            raise PermissionError(f"{self.name} cannot log in.")
        self.session.get(f"{self.hub.url}/hub/spawn", timeout=PATIENCE)
        wait_until(self.is_served, f"the server of {self.name}")
        self.session.get(f"{self.url}lab", timeout=PATIENCE).raise_for_status()

    def api(self, path: str, method: str = "GET", body: Any = None) -> Any:
        headers = {"X-XSRFToken": self._xsrf(self.prefix)}
        url = f"{self.url}api/{path}"
        reply = self.session.request(method, url, json=body, headers=headers, timeout=PATIENCE)
        reply.raise_for_status()
        return reply.json() if reply.content else None

    def processes(self) -> list[psutil.Process]:
        home = str(self.hub.folder / "students" / self.name / "home")
        for box in self.hub.process.children():
            with suppress(psutil.NoSuchProcess):
                if home in box.cmdline():
                    return [box, *box.children(recursive=True)]
        return []

    def lesson(self, number: str) -> tuple[str, list[Any]]:
        """The path and the code cells of a lesson in this student's copy."""
        listed = self.api("contents/notebooks")["content"]
        path = next(item["path"] for item in listed if item["name"].startswith(number))
        cells = self.api(f"contents/{path}")["content"]["cells"]
        return path, [cell for cell in cells if cell["cell_type"] == "code"]


class Kernel:
    """The kernel of the notebook at `path` on a student's server."""

    def __init__(self, student: Student, path: str) -> None:
        request = {"path": path, "type": "notebook", "kernel": {"name": "python3"}}
        self.student, self.session = student, student.api("sessions", "POST", request)
        url = f"{student.url}api/kernels/{self.session['kernel']['id']}/channels"
        cookies = student.session.prepare_request(requests.Request("GET", url)).headers["Cookie"]
        self.socket = websocket.create_connection(
            url.replace("http", "ws", 1), PATIENCE, cookie=cookies, http_no_proxy=["127.0.0.1"]
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.socket.close()
        self.student.api(f"sessions/{self.session['id']}", "DELETE")

    def run(self, code: str) -> str:
        """A cell's text output. If the cell fails, or its kernel dies, this raises RuntimeError."""
        id = uuid.uuid4().hex
        header = {"msg_id": id, "msg_type": "execute_request", "session": id, "version": "5.3"}
        content = {"code": code, "silent": False, "allow_stdin": False, "stop_on_error": False}
        request = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        self.socket.send(json.dumps(request | {"channel": "shell"}))
        text, error = "", None
        while True:
            if isinstance(received := self.socket.recv(), bytes):
                continue  # a widget's buffers
            message = json.loads(received)
            content = message["content"]
            if content.get("execution_state") in ("restarting", "dead"):
                raise RuntimeError("The kernel died.")
            if message["parent_header"].get("msg_id") != id:
                continue
            if content.get("execution_state") == "idle":
                break
            if message["msg_type"] == "error":
                error = f"{content['ename']}: {content['evalue']}"
            elif message["msg_type"] in ("stream", "display_data", "execute_result"):
                text += content.get("text") or content["data"].get("text/plain", "")
        if error:
            raise RuntimeError(error)
        return text

    def run_cells(self, cells: list[Any]) -> str:
        text = ""
        for cell in cells:
            try:
                text += self.run(cell["source"])
            except RuntimeError:
                if "raises-exception" not in cell["metadata"].get("tags", []):
                    raise
        return text
