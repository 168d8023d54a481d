"""Each command loads only what it uses, so that it starts quickly."""

import subprocess
import sys

import pytest

from aplish.cli.main import COMMANDS

APLISH, CLUSTER = "aplish.cli.main", "algorithms.study.cli"
TABLES = {"aplish.cli.tables", "chardet", "csv", "openpyxl"}
TOOLS = {"aplish.teach", "aplish.translate.numpy", "aplish.cli.marks", "algorithms"}
OTHERS = {"glob", "hypothesis", "matplotlib", "multiprocessing", "shlex", "tqdm"}


@pytest.fixture
def loaded(tmp_path):
    """The modules that a command imports and NumPy does not."""
    (tmp_path / "a.apl").write_text("1+1", "utf-8")
    (tmp_path / "s.csv").write_text("1.5,2\n3,4.5\n", "utf-8")

    def loaded(entry, *words):
        script = (
            f"import sys, numpy; before = set(sys.modules); from {entry} import main; "
            "assert main() == 0; print(*set(sys.modules) - before)"
        )
        words = [word.format(tmp_path) for word in words]
        out = subprocess.check_output([sys.executable, "-c", script, *words], encoding="utf-8")
        return set(out.splitlines()[-1].split())

    return loaded


def test_eval_loads_no_other_command_and_no_tool(loaded):
    modules = loaded(APLISH, "eval", "1+1")
    assert [name for name in COMMANDS if f"aplish.cli.commands.{name}" in modules] == ["eval"]
    assert not modules & {*TABLES, *TOOLS, *OTHERS, "aplish.translate.review", "json"}


@pytest.mark.parametrize("command", ["run", "translate"])
def test_a_listing_needs_no_table_reader_and_no_tool(command, loaded):
    assert not loaded(APLISH, command, "{}/a.apl") & {*TABLES, *TOOLS, *OTHERS}


def test_running_loads_no_writer_and_translating_no_runner(loaded):
    assert "aplish.translate.port" not in loaded(APLISH, "run", "{}/a.apl")
    assert "aplish.translate.run" not in loaded(APLISH, "translate", "{}/a.apl")


def test_data_loads_the_table_reader(loaded):
    modules = loaded(APLISH, "eval", "s", "--data", "s={}/s.csv")
    assert "aplish.cli.tables.reader" in modules
    assert not modules & {*TOOLS, "openpyxl"}


def test_analyze_loads_no_translator_and_no_plots(loaded):
    modules = loaded(CLUSTER, "analyze", "{}/s.csv")
    assert not modules & {*OTHERS, "aplish.translate", "algorithms.study.audit.judging"}
