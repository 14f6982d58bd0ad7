import pytest

from helpers import checking
from helpers.checking import catalogue


@pytest.fixture(autouse=True)
def own_progress(tmp_path, monkeypatch):
    monkeypatch.setenv("GPUCOURSE_STATE", str(tmp_path / "state"))


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty workspace with an awkward name."""
    folder = tmp_path / "mon cours (é)"
    folder.mkdir()
    monkeypatch.setenv("GPUCOURSE_HOME", str(folder))
    return folder


@pytest.fixture
def judge(home, monkeypatch):
    """judge(".cl", case, answer) checks an answer to an exercise made on the spot."""

    def judge(suffix, case, answer, files=None, worker=None, **definitions):
        folder = home / "exercises" / "source" / f"trial-{suffix[1:]}"
        folder.mkdir(parents=True, exist_ok=True)
        task = '+++\ntitle = "Trial"\nlesson = 99\n+++\nDo it.\n'
        for name, text in {
            "task.md": task,
            f"stub{suffix}": "",
            "exercise.py": "",
            **(files or {}),
        }.items():
            (folder / name).write_text(text, encoding="utf-8")
        cases = case if callable(case) else lambda rng: [case]
        monkeypatch.setattr(catalogue, "_run", lambda *_: {"cases": cases, **definitions})
        return checking.check(folder.name, answer, seed=0, worker=worker)

    return judge
