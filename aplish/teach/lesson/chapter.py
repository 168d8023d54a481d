"""One run of an example, as the data that the page steps through."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...core.arrays import Value
from ...core.errors import APLError
from ...translate.choosing import Choice
from ...translate.ir.flow import Routine
from ...translate.numpy import NumPyModule, check
from ...translate.port.module import Translation
from ...translate.program import Program
from ...translate.read.files import Listing
from ...translate.read.listing import read_listing
from ...translate.run.workspace import Workspace
from ...translate.trials.limits import TooLong, time_limit
from .figures import Plot
from .notation import introduce
from .numpy_pane import NumPyPane
from .panes import APLPane, PythonPane, lines_of
from .recorder import Recorder
from .slides import Slide

SECONDS = 10.0


class LastWord(NamedTuple):
    """Python to end a chapter with, such as a version written by hand."""

    title: str
    text: str
    python: str


@dataclass
class Chapter:
    name: str
    example: str
    program: Program
    slides: list[Slide]
    apl: APLPane
    aplish: PythonPane
    numpy: PythonPane | str  # a string says why there is none
    trouble: str = ""  # why the run did not come to its end
    purpose: str = ""
    last_word: LastWord | None = None


def chapter(
    listing: str | Path,
    example: str = "",
    names: Mapping[str, Value] | None = None,
    *,
    dialect: Choice = None,
    seconds: float = SECONDS,
    plot: Plot | None = None,
) -> Chapter:
    """Run `listing` and step through `example`; with no example, step through the listing.

    The APL may use the `names`. A run that fails, or is stopped, is shown as far as it went.
    """
    names = names or {}
    files = Listing(listing)
    listing = files.text
    program = Program.read(listing, example, dialect=dialect or files.dialect)
    split = len(program.parts) - len(read_listing(example))
    of_listing, of_example = program.parts[:split], program.parts[split:]
    shown_lines = {line for part in of_example or of_listing for line in lines_of(part)}
    recorder = Recorder(program, shown_lines, plot)
    trouble = _run(program, names, recorder, seconds)
    apl = APLPane()
    apl.add(of_listing, listing)
    apl.add(of_example, example)
    aplish = PythonPane(Translation(program, is_stepwise=True).rows, apl)
    introduce(recorder.slides, program)
    numpy: PythonPane | str = "it is written from a run that ends, and this one does not"
    if not trouble:
        numpy = _numpy(program, names, apl, recorder.slides, 2 * seconds)
    name = _first_called(recorder.slides) or "Example"
    return Chapter(name, example, program, recorder.slides, apl, aplish, numpy, trouble)


def _run(program: Program, names: Mapping[str, Value], recorder: Recorder, seconds: float) -> str:
    """Run, and say what went wrong, if anything. A run with nothing to show is an error."""
    workspace = Workspace(program.dialect, show=recorder.show, observer=recorder)
    workspace.update(names)
    trouble = ""
    try:
        with time_limit(seconds):
            workspace.run(program)
    except APLError as error:
        if not recorder.slides and not error.glyph:
            raise
        recorder.fail(error)
        trouble = str(error)
    except TooLong as stop:
        trouble = f"The run was stopped after {seconds:g} s. If it is not endless, raise --seconds."
        if stop.args:  # the recorder says how deep the calls went; the clock says nothing
            trouble = f"The run was stopped {stop}, which is the limit for a lesson."
        if not recorder.slides:
            raise ValueError(trouble) from None
        recorder.add(Slide("Stopped", trouble))
    recorder.report_left_out()
    if not recorder.slides:
        raise ValueError("there is nothing to step through; give an example that calls a function")
    return trouble


def _numpy(
    program: Program, names: Mapping[str, Value], apl: APLPane, slides: list[Slide], seconds: float
) -> PythonPane | str:
    """The idiomatic NumPy, if it can be written and gives what the APL gave.

    The example is translated as part of the listing, so that the module repeats the whole run.
    """
    try:
        with time_limit(seconds):
            module = NumPyModule(program, "", names, idiomatic=True)
            check(module)
            return NumPyPane(module, apl, slides)
    except APLError as error:
        return f"{error.reason}\n{error.where}".strip()
    except Exception as error:  # the other two panes are still worth having
        return f"aplish has a fault in writing it: {error!r}"
    except TooLong:
        return f"writing and checking it took more than {seconds:g} s"


def _first_called(slides: list[Slide]) -> str:
    """The first function that is called by name, if any is."""
    titles = (slide.callee.title for slide in slides if isinstance(slide.callee, Routine))
    return next(filter(None, titles), "")
