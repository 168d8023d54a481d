"""Markdown and notebooks, as `aplish verify` reads them."""

import json

import pytest

from aplish.teach.transcripts import verify

from .support import NO, OPEN, YES, session, verdicts


def test_markdown():
    text = (
        "# Sums\n```python\n>>> 1\n2\n```\n```apl\nx←⍳3\n```\nThen\n"
        "> ~~~ APL\n>       +/x\n> 6\n> ~~~\n- and\n  ```apl\n        ×/x\n  7\n  ```\n"
    )
    assert [(c.line, c.verdict) for c in verify(text)] == [(11, YES), (16, NO)]


def notebook(*cells, kernel="dyalog-kernel"):
    def output(text):
        if "ERROR" in text:
            return {"output_type": "stream", "name": "stderr", "text": [text]}
        return {"output_type": "execute_result", "data": {"text/html": f"<pre>{text}\n</pre>"}}

    cells = [
        {"cell_type": "code", "source": source, "outputs": list(map(output, outputs))}
        for source, *outputs in cells
    ]
    return json.dumps({"cells": cells, "metadata": {"kernelspec": {"name": kernel}}})


def test_a_notebook():
    text = notebook(
        ["x←⍳3\n⍝ the sum\n+/x\n?x\n×/x", "6", "1 1 2", "7"],
        ["]box on\n'a<b'", "Was OFF", "a&lt;b"],
        ["1\n2", "1\n2"],
        ["x÷0", "DOMAIN ERROR: Divide by zero\n      x÷0\n       ∧\n"],
        ["⍳9"],
        ["x÷0\nx", "DOMAIN ERROR\n      x÷0\n       ∧\n1 2 3"],
    )
    assert [(c.line, c.verdict) for c in verify(text)] == [
        (1, YES), (1, OPEN), (1, NO), (2, YES), (3, YES), (4, YES), (6, OPEN),
    ]  # fmt: skip


def test_a_notebook_names_its_dialect():
    cell = ["⊃(1 2)(3 4)", "1 2"]
    assert [c.verdict for c in verify(notebook(cell))] == [YES]
    assert [c.verdict for c in verify(notebook(cell), dialect="apl2")] == [NO]


def placed(text):
    return [(claim.line, claim.verdict) for claim in verify(text)]


@pytest.mark.parametrize(
    ("before", "first", "margin"),
    [
        ("", "- ", "  "),
        ("", "1. ", "   "),
        ("", "> - ", ">   "),
        ('!!! note "A title"\n    Some words\n', "    ", "    "),
        ("!!! note\n\tSome words\n", "\t", "\t"),
        ("<h2>Example</h2>\n", "", ""),
        ("````{note}\n", "", ""),
        ("```\na fence that is never closed\n", "", ""),
    ],
)
def test_a_block_is_found_wherever_a_book_puts_it(before, first, margin):
    block = first + f"\n{margin}".join(["```apl", "      1+1", "2", "      2+2", "5", "```"])
    line = before.count("\n") + 2
    assert placed(before + block + "\n") == [(line, YES), (line + 2, NO)]


@pytest.mark.parametrize(
    ("code", "output", "wanted"),
    [
        ("> 1+1", "2", [YES]),
        ("x←⍳3;;⌽x", "3 2 2", [NO]),
        ("⍪10*0 7", "       1;;10000000", [YES]),
        ("> 1+1;;> 2+2", "2;;4", [YES]),
        ("> 1+1;;> 2+2", "2;;5", [NO]),
        ("> 1+1;;> 2+2", "4", [OPEN]),
        ("> 1+1;;2;;> 2+2", "5", [YES, NO]),
        ("> 1÷0", "DOMAIN ERROR;;> 1÷0;;       ∧", [YES]),
        ("f←{⍵+1}", "> f 3;;5", [NO]),  # which is a session, and not an output
        ("x←1 2", "x = [1, 2]", []),
    ],
)
def test_an_untagged_block_is_the_output_of_the_one_before(code, output, wanted):
    assert verdicts(f"```apl;;{code};;```;;;;```;;{output};;```") == wanted


@pytest.mark.parametrize(
    "text",
    [
        "```apl;;> 1+1;;```;;Then type;;```;;ls;;```",
        "```apl;;> 1+1;;```;;```python;;3;;```",
        "```apl;;1 2 3;;3 4 5;;```",
        "```apl;;+/⍳3;;×/⍳4;;```",
        "```apl;;:If 1;;    ⎕←'a';;:Else;;    ⎕←'b';;:EndIf;;```",
        "x←⍳3;;+/x;;⌽x",
        "```apl;;> ⍳3;;> ⍳0;;```",
        "```apl;;> x←1;;```;;<!--;;```apl;;> x;;2;;```;;-->",
        "```apl;;> ⍝ a sketch;;┌─┐;;│1│;;└─┘;;```",
    ],
)
def test_a_listing_or_prose_claims_nothing(text):
    assert verdicts(text) == []


def test_tildes_that_apl_printed_are_no_fence():
    assert verdicts("> 3⍴'~';;~~~;;> 1+1;;3;;> 3⍴'~';;~~~") == [YES, NO, YES]


@pytest.mark.parametrize(
    ("prose", "verdict"),
    [
        ("Now let `x←2`.", OPEN),
        ("After `x ← 1`, it is 1.", NO),
        ("Let `y←2`.", NO),
        ("Let `x←10`.", OPEN),
        ("It's y←2 and x←3, isn't it?", OPEN),
    ],
)
def test_prose_that_sets_a_name_is_an_excuse(prose, verdict):
    assert verdicts(f"```apl;;> x←1;;```;;{prose};;```apl;;> x+1;;3;;```") == [verdict]
    prose = "As you see, " + prose.replace("`", "")
    assert verdicts(f"> x←1;;;;{prose};;;;> x+1;;3") == [verdict]
    assert verdicts(f"> x←1;;∇f;;∇;;{prose};;;;> x+1;;3") == [verdict]


@pytest.mark.parametrize("between", ["```text", "```output", "Output:;;;;```", "This prints;;```"])
def test_an_output_may_be_introduced(between):
    assert verdicts(f"```apl;;1+1;;```;;;;{between};;3;;```") == [NO]


@pytest.mark.parametrize(
    ("prose", "wanted"),
    [
        ("The answer is:", [NO]),
        ("Which gives us", [NO]),
        ("Running this gives the following result:", [NO]),
        ("You should see:", [NO]),
        ("In Python we get:", []),
        ("With 1 more, the result is:", []),
        ("And this:", []),
    ],
)
def test_a_lead_in_says_no_more_than_that_the_output_follows(prose, wanted):
    assert verdicts(f"```apl;;1+1;;```;;;;{prose};;;;```;;3;;```") == wanted


@pytest.mark.parametrize(
    "prose",
    [
        " " * 17 + "WORKING WITH TABLES",
        "> Here X is summed.",
        "> A vector may be summed, as the next;;example shows.",
    ],
)
@pytest.mark.parametrize(("printed", "verdict"), [("6", YES), ("7", NO)])
def test_indented_prose_is_not_run_and_hides_no_misprint(prose, printed, verdict):
    text = f"> X←1 2 3;;;;{prose};;;;> X;;1 2 3;;;;{prose};;;;> +/X;;{printed}"
    assert verdicts(text) == [YES, verdict]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (f"> 3+3;;6;;{' ' * 34}89;;> 4+4;;8", [OPEN, YES]),
        (f"> 3+3;;7;;{' ' * 34}89;;> 4+4;;8", [NO, YES]),
        ("> 3+3;;6;;89;;> 4+4;;8", [NO, YES]),
        ("> 2 1 1⍴10 20;;10;;;;20;;;;30;;> 4+4;;8", [OPEN, YES]),
    ],
)
def test_a_lone_number_that_is_set_apart_may_be_of_the_page_or_of_the_output(text, wanted):
    assert verdicts(text) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "<h1>Timers</h1>;;;;A timer calls a function.;;;;![](timer.png);;;;It can be stopped.",
        "# Parents;;;;A timer may belong to:;;  - a form;;  - a menu;;and to nothing else",
    ],
)
def test_a_page_of_prose_has_no_outputs(text):
    assert verdicts(text) == []


def test_an_ascii_minus_does_not_draw_the_next_input_into_the_output():
    assert verdicts("> 0-3;;-3;;> 5;;5") == [YES, YES]


@pytest.mark.parametrize(("word", "verdict"), [("ab", YES), ("ac", NO)])
def test_prose_may_follow_a_box_of_text(word, verdict):
    assert verdicts(f"> 1 'ab';;┌─┬──┐;;│1│{word}│;;└─┴──┘;;;;Next we cut it:") == [verdict]


def test_a_cell_may_have_stopped_at_its_error():
    cells = ["x←1\n÷0\nx←2", "DOMAIN ERROR\n"], ["x", "1"]
    assert [claim.verdict for claim in verify(notebook(*cells))] == [YES, OPEN]


def counted(*cells):
    """Each cell is its execution count, its source and its outputs."""
    made = json.loads(notebook(*(cell[1:] for cell in cells)))
    for cell, (count, *_) in zip(made["cells"], cells, strict=True):
        cell["execution_count"] = count
    return json.dumps(made)


@pytest.mark.parametrize(
    ("cells", "wanted"),
    [
        ([(1, "x←1"), (4, "x", "2"), (2, "x", "1"), (3, "x←2")], [YES, YES]),
        ([(1, "x←1"), (3, "x", "1"), (2, "x←2")], [NO]),
        ([(1, "x←1"), (None, "x←5"), (2, "x", "5")], [NO]),
        ([(None, "x←1"), (None, "x", "1")], [YES]),
        # The first cell was run again at the end.
        ([(4, "x←1 2"), (2, "+/x", "3"), (3, "⌽x", "2 7")], [YES, OPEN]),
        # A cell was run twice, or was edited.
        ([(1, "x←1"), (3, "x←x+1"), (4, "x", "3")], [OPEN]),
        ([(1, "x←1 2"), (3, "x", "5 6 7"), (4, "1+1", "3")], [OPEN, NO]),
        ([(1, "f←{⍵+1}"), (3, "f 1 2", "2 4"), (4, "f 1 2", "5 6")], [NO, OPEN]),
        ([(1, "x←1"), (3, "x←2"), (4, "x", "3")], [NO]),
        ([(1, "k←3"), (3, "k×2", "8")], [OPEN]),
        ([(1, "a←0 ⋄ b←0 0"), (3, "b[1]+←1"), (4, "b", "2 0")], [OPEN]),
        ([(1, "(a b)←⊂0 0"), (3, "(1↑b)+←1"), (4, "b", "2 0")], [OPEN]),
        # Two sessions
        ([(1, "x←1"), (2, "x", "2"), (2, "x←2")], [OPEN]),
        ([(1, "x←1"), (2, "x", "1"), (1, "x", "VALUE ERROR")], [YES, OPEN]),
        ([(1, "x←1"), (None, "x", "2"), (2, "x←2")], [OPEN]),
    ],
)
def test_execution_counts(cells, wanted):
    claims = verify(counted(*cells))
    assert [claim.verdict for claim in claims] == wanted
    assert all("execution counts" in claim.note for claim in claims if claim.verdict == OPEN)


def stream(name, text):
    return {"output_type": "stream", "name": name, "text": text}


def error(name):
    return {"output_type": "error", "ename": "APLError", "evalue": name, "traceback": []}


def page(html):
    return {"output_type": "display_data", "data": {"text/html": html}}


TABLE = (
    "<table>\n <tr>\n  <td>1</td>\n  <td>2</td>\n </tr>\n <tr><td>3</td><td>{}</td></tr>\n</table>"
)


@pytest.mark.parametrize(
    ("source", "outputs", "wanted"),
    [
        ("2 2⍴⍳4\n5", [stream("stdout", "1 2\n"), stream("stdout", "3 4\n5\n")], [YES]),
        ("÷0", [stream("stderr", "DOMAIN"), stream("stderr", " ERROR\n")], [YES]),
        ("÷0\n1 2+⍳3", [stream("stderr", f"{e} ERROR\n") for e in ("DOMAIN", "LENGTH")], [YES] * 2),
        ("÷0", [error("LENGTH ERROR")], [NO]),
        ("2 2⍴⍳4", [page(TABLE.format(4))], [YES]),
        ("2 2⍴⍳4", [page(TABLE.format(5))], [NO]),
        ("1+1", [page("<script>x = 3</script><pre>2</pre>")], [YES]),
        ("1+1", [stream("stdout", "Loading the cache\n2\n")], [OPEN]),
        ("1+1", [stream("stderr", "warning: 3 files\n"), page("2")], [OPEN]),
        ("x←⍳9", [error("")], [OPEN]),
        ("1 2", [page("<table><td><pre>1</pre></td>\n<td><pre>2</pre></td></table>")], [YES]),
        ("⍳3", [{"output_type": "display_data", "data": {"image/png": "AAAA"}}], [OPEN]),
        ("⎕←v←?3⍴9\n+/v", [page("1 2 3"), page("6")], [OPEN, YES]),
    ],
)  # fmt: skip
def test_kinds_of_output(source, outputs, wanted):
    made = json.loads(notebook([source]))
    made["cells"][0]["outputs"] = outputs
    assert [claim.verdict for claim in verify(json.dumps(made))] == wanted


def test_an_output_that_may_be_two_is_not_adopted():
    assert [c.verdict for c in verify(notebook(["⎕←x←?9\n2×x", "4\n8"], ["x+1", "5"]))] == [
        OPEN
    ] * 2


def test_the_examples_of_a_book_may_differ_in_origin():
    examples = "> ⍳2;;1 2;;", "> ⍳3;;0 1 2;;", "> 'ab'⍳'b';;1;;"
    assert verdicts("".join(f"```apl;;{example}```;;" for example in examples)) == [YES, OPEN, NO]
    assert [c.verdict for c in verify(session("".join(examples)))] == [YES, NO, NO]
