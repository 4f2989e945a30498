"""Fixtures for the tests that drive the programs, which must be on the PATH."""

from pathlib import Path

import pytest
from support import DATA, missing_device


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, default=DATA, help="the real images")
    parser.addoption("--device", default="cpu", choices=["cpu", "cuda", "opencl"])


@pytest.fixture(scope="session")
def data(request):
    folder = request.config.getoption("data")
    if not folder.is_dir():
        pytest.skip(f"{folder} is absent")
    return folder


@pytest.fixture(scope="session")
def device(request):
    name = request.config.getoption("device")
    if reason := missing_device(name):
        pytest.skip(reason)
    return name


def pytest_collection_modifyitems(config, items):
    """Tests that take no device run with the CPU's alone, or they would let a GPU's suite pass without the GPU."""
    if config.getoption("device") != "cpu":
        config.hook.pytest_deselected(items=[item for item in items if "device" not in item.fixturenames])
        items[:] = [item for item in items if "device" in item.fixturenames]


def pytest_sessionfinish(session, exitstatus):
    """CTest reports status 77 as skipped."""
    clean = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)  # the latter if a module skips
    if clean and not session.config.pluginmanager.get_plugin("terminalreporter").stats.get("passed"):
        session.exitstatus = 77
