"""Splits a document into sections: plain text and Markdown into passages, a notebook into cells."""

import html
import json
import re
from typing import Any, NamedTuple

MAX_TEXT = 50_000_000  # characters; a notebook may hold pictures

FENCED = re.compile(
    r"^(?P<margin>[ >]*)(?P<fence>```+|~~~+)(?P<info>[^`\n]*)\n"
    r"(?P<text>.*?)(?:^[ >]*(?P=fence)|\Z)",
    re.MULTILINE | re.DOTALL,
)
LANGUAGE = re.compile(r"(?i)[\s{.]*(apl2?|dyalog)\b")
INVISIBLE = re.compile("[\ufeff\u200b\u2060\u00ad\x1a]|\x1b\\[[0-9;]*[A-Za-z]")
BLANK = re.compile(r"[^\S\n\t]")


class Passage(NamedTuple):
    """Inputs and outputs, one below another."""

    lines: list[str]
    first: int  # the number of its first line in the file


class Cell(NamedTuple):
    """A notebook's inputs, and apart from them its outputs."""

    lines: list[str]
    outputs: list[list[str]]
    number: int


class Document(NamedTuple):
    sections: list[Passage] | list[Cell]
    dialect: str | None = None  # if the document names it


def read_document(text: str) -> Document:
    """Tell the kind of document from its text, and read it."""
    if len(text) > MAX_TEXT:
        raise ValueError(f"the text is over the limit of {MAX_TEXT:,} characters")
    if re.match(r'\ufeff?\s*\{\s*"', text):
        return _notebook(text)
    text = "\n".join(_lines(text))
    blocks = [block for block in FENCED.finditer(text) if _language(block)]
    if blocks:
        return _markdown(text, blocks)
    if re.search("(?m)^```", text):
        raise ValueError("no block of this Markdown file is marked as APL, with ```apl")
    return Document([Passage(text.split("\n"), 1)])


def _markdown(text: str, blocks: list[re.Match[str]]) -> Document:
    """Each block of APL is a passage. It has a margin if it is in a list or a quotation."""
    passages = []
    line, position = 1, 0
    for block in blocks:
        line += text.count("\n", position, block.start("text"))
        position = block.start("text")
        margin = block["margin"]
        rows = [row.removeprefix(margin) for row in block["text"].splitlines()]
        passages.append(Passage(["" if row == margin.rstrip() else row for row in rows], line))
    is_dyalog = "dyalog" in map(_language, blocks)
    return Document(passages, "dyalog" if is_dyalog else None)


def _language(block: re.Match[str]) -> str:
    """The APL that a fenced block is marked as, or "" if it is not APL."""
    name = LANGUAGE.match(block["info"])
    return name[1].lower() if name else ""


def _lines(text: str) -> list[str]:
    """The lines, with every kind of space made a blank. One tab at the start is APL's prompt."""
    lines = re.split("\r\n?|[\n\u2028\u2029\x85]", INVISIBLE.sub("", text).replace("\f", ""))
    return [
        re.sub("^\t(?=\\S)", " " * 6, BLANK.sub(" ", line.rstrip())).expandtabs() for line in lines
    ]


def _notebook(text: str) -> Document:
    try:
        notebook = json.loads(text.lstrip("\ufeff"))
        cells = [
            Cell(_lines("".join(cell["source"])), _outputs(cell.get("outputs", [])), number)
            for number, cell in enumerate(notebook["cells"], 1)
            if cell["cell_type"] == "code"
        ]
        kernel = notebook.get("metadata", {}).get("kernelspec", {})
        language = kernel.get("language", "apl").lower()
        is_dyalog = "dyalog" in json.dumps(kernel).lower()
    except json.JSONDecodeError as error:
        raise ValueError(f"the notebook is not valid JSON: {error}") from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise ValueError("this JSON is not a Jupyter notebook of format 4") from None
    if "apl" not in language and not is_dyalog:
        raise ValueError(f"this is a notebook of {language}, not of APL")
    return Document(cells, "dyalog" if is_dyalog else None)


def _outputs(outputs: list[Any]) -> list[list[str]]:
    return [_lines(_output_text(output).removesuffix("\n")) for output in outputs]


def _output_text(output: Any) -> str:
    if output["output_type"] == "error":
        return "\n".join([output["ename"], *output["traceback"]])
    data = output.get("data", {})
    if "text/plain" in data or "text/html" not in data:
        return "".join(data.get("text/plain", output.get("text", "")))
    page = re.sub(r"(?i)<br\s*/?>", "\n", "".join(data["text/html"]))
    return html.unescape(re.sub("</?[A-Za-z][^<>]*>", "", page))
