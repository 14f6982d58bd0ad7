"""A pytest plugin: how nbval compares the lessons, and the rule about skipped tests."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from nbval.plugin import IPyNbCell

from helpers.display.stills import FINGERPRINT, same_fingerprint

STATE = pytest.StashKey[Path]()
compare_exactly = IPyNbCell.compare_outputs


def compare_outputs(self, test, ref, skip_compare=None):
    """nbval's comparison, after undoing roundings that fell the other way on this driver."""
    new, old = (
        [output["data"] for output in outputs if FINGERPRINT in output.get("data", {})]
        for outputs in (test, ref)
    )
    for made, saved in zip(new, old, strict=False):
        if same_fingerprint(made[FINGERPRINT], saved[FINGERPRINT]):
            made[FINGERPRINT] = saved[FINGERPRINT]
    return compare_exactly(self, test, ref, skip_compare)


def pytest_configure(config):
    IPyNbCell.compare_outputs = compare_outputs
    config.option.nbval_sanitize_with = str(Path(__file__).with_name("sanitise.cfg"))
    state = tempfile.TemporaryDirectory()
    config.add_cleanup(state.cleanup)
    config.stash[STATE] = Path(state.name)
    os.environ.pop("GPUCOURSE_HOME", None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("CI") and not item.get_closest_marker("gpu"):
        report.outcome = "failed"
        report.longrepr = f"In CI only tests that need a GPU may skip: {report.longrepr}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    # Each file has progress of its own, and none touches a learner's.
    os.environ["GPUCOURSE_STATE"] = str(item.config.stash[STATE] / item.path.name)
    for marker in item.iter_markers("needs"):
        for name in marker.args:
            if not (shutil.which(name) or Path(name).exists()):
                pytest.skip(f"This test needs {name}, which .ci/run installs.")
