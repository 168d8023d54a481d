"""The part of `tests.mutation` that runs inside pytest, in the temporary copy of the checkout."""

import json
import pkgutil
import resource
import signal
import time
from pathlib import Path

import pytest

COPY = Path(__file__).parent.parent
PLAN = COPY / "plan.json"  # the tests to run, in order, with the seconds that each is allowed
LOG = COPY / "log.jsonl"  # a line as each test starts, and another if it passes
SECONDS_TO_COLLECT = 60
BYTES = 4 * 2**30

plan = {}  # stays empty in a recorded run, which takes every test


def pytest_load_initial_conftests():
    if PLAN.exists():
        plan.update(json.loads(PLAN.read_text()))
        resource.setrlimit(resource.RLIMIT_DATA, (BYTES, resource.RLIM_INFINITY))
        signal.alarm(SECONDS_TO_COLLECT)  # nothing handles the signal, so it ends the process


def pytest_collection_modifyitems(items):
    if plan:
        by_name = {item.nodeid: item for item in items}
        items[:] = [by_name[name] for name in plan if name in by_name]
    else:
        import_everything()


def import_everything():
    """Otherwise the first test to import a module would seem the only one to need its tables."""
    for package in ("aplish", "algorithms"):
        for module in pkgutil.walk_packages([package], package + "."):
            if not module.name.endswith("__main__"):
                __import__(module.name)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    log(item.nodeid, None)
    if plan:
        signal.alarm(plan[item.nodeid])
    else:
        import coverage

        coverage.Coverage.current().switch_context(item.nodeid)
    return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    start = time.perf_counter()
    result = yield
    log(item.nodeid, time.perf_counter() - start)
    return result


def log(test, seconds):
    with LOG.open("a") as file:
        print(json.dumps([test, seconds]), file=file)
