"""The magic in a real JupyterLab, used roughly."""

import json

import psutil
import pytest

from helpers import checking

pytestmark = pytest.mark.browser

ADD = checking.exercise("cl-vector-add")
ENDLESS = """%%check cl-host-vector-add
def add(*_):
    open("spinning", "w").close()
    while True: pass"""


def test_run_all_interrupt_and_restart(lab):
    wrong = ADD.solution.replace("if (i < n)", "").replace("b[i];", "b[i]; // <b id=x>$1$</b>")
    answers = [f"%%check {ADD.id}\n{answer}" for answer in (wrong, ADD.solution)]
    lab.new(["%load_ext helpers", *answers, "from helpers import progress; progress(1)"])
    for _ in range(2):
        lab.run_all()
        assert "Line 6:" in lab.output(1) and "<b id=x>$1$</b>" in lab.output(1)
        assert "Passed" in lab.output(2) and "1 of" in lab.output(3)
        assert lab.complaints() == []
    saved = json.loads((lab.server.root / ".gpucourse" / "progress.json").read_bytes())
    assert saved["exercises"][ADD.id]["attempts"] == 4

    lab.new(["%load_ext helpers", ENDLESS, answers[1]])
    lab.run(0)
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:move-cursor-down')")
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    while not (lab.server.root / "spinning").exists():
        lab.page.wait_for_timeout(50)
    lab.command("notebook:interrupt-kernel")
    lab.cell(1).get_by_text("Interrupted").wait_for()
    lab.run(2)
    assert "Passed" in lab.output(2)

    workers = [child for kernel in lab.server.kernels() for child in kernel.children()]
    assert workers
    for session in lab.server.api("sessions"):
        lab.server.api(f"kernels/{session['kernel']['id']}/restart", "POST")
    _, alive = psutil.wait_procs(workers, timeout=10)
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
