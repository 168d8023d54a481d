"""Reads a Jupyter notebook: its code cells in the order in which they ran, and their outputs."""

import json
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import Any

from ....translate.read.listing import with_dels
from ..outcomes import Reason
from .sections import Cell, Document, lines_of


def read_notebook(text: str) -> Document:
    try:
        notebook = json.loads(text.lstrip("\ufeff"))
        metadata = notebook.get("metadata", {})
        kernel = metadata.get("kernelspec", {})
        language = kernel.get("language") or metadata.get("language_info", {}).get("name", "apl")
        is_dyalog = "dyalog" in json.dumps(kernel).lower()
        if "apl" not in language.lower() and not is_dyalog:
            raise ValueError(f"this is a notebook of {language}, not of APL")
        cells = _cells(notebook["cells"])
        is_one_session = not any(cell.unseen_before for cell in cells)
        return Document(cells, "dyalog" if is_dyalog else None, is_one_session)
    except json.JSONDecodeError as error:
        raise ValueError(f"the notebook is not valid JSON: {error}") from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise ValueError("this JSON is not a Jupyter notebook of format 4") from None


def _cells(cells: list[Any]) -> list[Cell]:
    """The cells that were run. A notebook that was saved without counts is read from the top."""
    code = {n: cell for n, cell in enumerate(cells, 1) if cell["cell_type"] == "code"}
    counts = {n: cell.get("execution_count") or 0 for n, cell in code.items()}
    if not any(counts.values()):
        return [_cell(cell, n) for n, cell in code.items()]
    run = [_cell(cell, n) for n, cell in code.items() if counts[n] or cell.get("outputs")]
    uses = Counter(counts[cell.number] for cell in run)
    if 0 in uses or len(uses) < len(run):
        return list(_from_the_top(run, counts, uses))
    return list(_by_count(run, counts))


def _by_count(cells: list[Cell], counts: dict[int, int]) -> Iterator[Cell]:
    """In the order of the counts. Where some are missing, cells were run that are not shown.

    Most likely they include the cells above, which have been run again since. So those are run
    twice, which also excuses all that they set.
    """
    not_yet_run = {cell.number: cell for cell in cells}
    previous = 0
    for cell in sorted(cells, key=lambda cell: counts[cell.number]):
        not_yet_run.pop(cell.number, None)
        if counts[cell.number] > previous + 1:
            for above in [n for n in not_yet_run if n < cell.number]:
                yield not_yet_run.pop(above)._replace(outputs=[])
            cell = _after_unseen(cell, f"the execution counts skip {previous + 1}")
        yield cell
        previous = counts[cell.number]


def _from_the_top(cells: list[Cell], counts: dict[int, int], uses: Counter[int]) -> Iterator[Cell]:
    """For counts that come from several sessions, and so give no order."""
    previous = 0
    for cell in cells:
        count = counts[cell.number]
        is_in_order = count == previous + 1 and uses[count] == 1
        yield cell if is_in_order else _after_unseen(cell, "the execution counts give no order")
        previous = count


def _after_unseen(cell: Cell, reason: str) -> Cell:
    return cell._replace(unseen_before=Reason(reason, place=f"cell {cell.number}"))


def _cell(cell: Any, number: int) -> Cell:
    source = "".join(cell["source"])
    command, _, rest = source.lstrip().partition("\n")
    if command.strip().lower() == "]dinput":  # which may define a function without its ∇
        source = with_dels(rest, "")
    return Cell(lines_of(source), list(map(lines_of, _outputs(cell.get("outputs", [])))), number)


def _outputs(outputs: list[Any]) -> list[str]:
    """The text of each output. A stream may have been cut anywhere, and is joined again."""
    texts: list[str] = []
    last_stream = None
    for output in outputs:
        stream = output.get("name")
        # On stderr, each whole message is the report of another error.
        if stream and stream == last_stream and (stream == "stdout" or texts[-1][-1:] != "\n"):
            texts[-1] += _text(output)
        else:
            texts.append(_text(output))
        last_stream = stream
    return texts


def _text(output: Any) -> str:
    if output["output_type"] == "error":
        is_apl_name = output["ename"].isupper()  # and not the kernel's own, such as APLError
        name = output["ename"] if is_apl_name else output.get("evalue") or "INTERRUPT"
        return "\n".join([name, *output["traceback"]])
    data = output.get("data", {})
    if "text/plain" in data or "text/html" not in data:
        return "".join(data.get("text/plain", output.get("text", "")))
    page = _Page()
    page.feed("".join(data["text/html"]))
    page.close()
    return page.text


class _Page(HTMLParser):
    """Gathers the text that a browser would show. Each row of a table is a line."""

    text = ""
    _inside = ""  # the latest element that hides its text or its layout

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("br", "tr", "p", "div"):
            self.text += "\n"
        elif tag in ("td", "th") and not self.text.endswith("\n"):
            self.text += " "
        elif tag in ("style", "script", "table"):
            self._inside = tag

    def handle_endtag(self, tag: str) -> None:
        if tag == self._inside:
            self._inside = ""

    def handle_data(self, data: str) -> None:
        if self._inside == "table":
            self.text += data.strip()
        elif self._inside not in ("style", "script"):
            self.text += data
