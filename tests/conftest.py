import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import algorithms.study.cli
import aplish.cli.main

common = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=100, derandomize=True, **common)
settings.register_profile("thorough", max_examples=3000, derandomize=False, **common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def clear_workspace():
    with aplish.system(IO=1, CT=1e-13, RL=16807, PP=10, DIV=0):
        yield


def command_fixture(main):
    @pytest.fixture
    def command(capsys, tmp_path, monkeypatch):
        """Runs the command in an empty folder."""
        monkeypatch.chdir(tmp_path)

        def run(*words):
            try:
                status = main([str(word) for word in words])
            except SystemExit as stop:
                status = stop.code
            out, err = capsys.readouterr()
            return SimpleNamespace(status=status, out=out, err=err)

        return run

    return command


cluster = command_fixture(algorithms.study.cli.main)
apl = command_fixture(aplish.cli.main.main)


@pytest.fixture
def published():
    if "APLISH_DATA" not in os.environ:
        pytest.skip("APLISH_DATA does not name a folder of the published tables")
    return Path(os.environ["APLISH_DATA"])


@pytest.fixture
def outside():
    if "APLISH_OUTSIDE" not in os.environ:
        pytest.skip("APLISH_OUTSIDE does not name the folder of APL by others")
    return Path(os.environ["APLISH_OUTSIDE"])
