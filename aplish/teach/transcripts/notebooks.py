"""Reads a Jupyter notebook: its code cells in the order in which they ran, and their outputs."""

import json
from html.parser import HTMLParser
from typing import Any

from ...translate.read.listing import with_dels
from .outcomes import Doubt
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
        return Document(_cells(notebook["cells"]), "dyalog" if is_dyalog else None)
    except json.JSONDecodeError as error:
        raise ValueError(f"the notebook is not valid JSON: {error}") from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise ValueError("this JSON is not a Jupyter notebook of format 4") from None


def _cells(cells: list[Any]) -> list[Cell]:
    """The cells that were run. A notebook that was saved without counts is read from the top."""
    code = {n: cell for n, cell in enumerate(cells, 1) if cell["cell_type"] == "code"}
    counts = {n: cell.get("execution_count") for n, cell in code.items()}
    if not any(counts.values()):
        return [_cell(cell, n) for n, cell in code.items()]

    order = [n for n, cell in code.items() if counts[n] or cell.get("outputs")]
    distinct = {counts[n] for n in order} - {None}
    if len(distinct) == len(order):
        order.sort(key=lambda n: counts[n])
    found, previous = [], 0
    for n in order:
        unseen = None
        if counts[n] != previous + 1:
            reason = f"the execution count goes from {previous} to {counts[n]}"
            unseen = Doubt(reason, place=f"cell {n}", is_slight=True)
        found.append(_cell(code[n], n)._replace(unseen_before=unseen))
        previous = counts[n] or previous
    return found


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
        name = output["ename"] if is_apl_name else output.get("evalue", "")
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
    _inside = ""  # the latest element that says how its text is shown

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in ("br", "tr", "p", "div"):
            self.text += "\n"
        elif tag in ("td", "th") and not self.text.endswith("\n"):
            self.text += " "
        elif tag in ("style", "script", "table", "pre"):
            self._inside = tag

    def handle_endtag(self, tag: str) -> None:
        if tag == self._inside:
            self._inside = ""

    def handle_data(self, data: str) -> None:
        if self._inside == "table":
            self.text += data.strip()
        elif self._inside not in ("style", "script"):
            self.text += data
