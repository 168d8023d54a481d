"""The slides for a call of one of the listing's functions, and for its return."""

from collections.abc import Sequence

from aplish import NO_VALUE, Array

from ...translate.ir import flow, steps
from ...translate.parse.names import written
from ...translate.read.source import Span
from . import words
from .meanings import explained
from .slides import Callee, Drawn, Slide, Values, drawn, operands
from .words import code, described, line_name, listed

BRACES = "In braces, `⍵` is the right argument and `⍺` the left. Each line runs from the right."
OPERANDS = "`⍺⍺` and `⍵⍵` are what this operator was given to its left and right."
HEADER = "Line 0 names the result, the arguments and any locals. Each line runs from the right."


def name_of(f: Callee) -> str:
    if isinstance(f, steps.Lambda):
        return code(f.span.text)
    return code(f.title or "{…}")


def parameters(f: Callee, count: int) -> list[str]:
    """The names of a function's arguments, when it is given so many."""
    names = f.parameters if isinstance(f, steps.Lambda) else f.arguments
    return ["⍺", *names][-count:] if count else []


def _bound(f: Callee, arguments: Sequence[Array]) -> tuple[str, list[Drawn]]:
    """The arguments, as in "`n` is the number 3", and their pictures."""
    names = [code(written(name)) for name in parameters(f, len(arguments))]
    phrases = [f"{name} is {described(a)}" for name, a in zip(names, arguments, strict=True)]
    sentence = listed(phrases) if phrases else ""
    return sentence, list(map(drawn, names, arguments))


def operator(step: steps.Apply, f: steps.Function, values: Values) -> Slide:
    """Comes before the calls that an operator makes. `f` is the function that it derives."""
    arguments = [values[argument] for argument in step.arguments]
    title, meaning = explained(f, arguments, values)
    text = (
        f"Here {code(step.function.span.text)} gets {words.taking(arguments)}. "
        "The calls that it makes come next, and then its result."
    )
    if f.span.text.endswith("¨") and not all(a.size for a in arguments):
        text += " There are no items, so it makes one call on a 0 or a blank, to learn the form."
    meaning = f"An operator takes a function, and says how to apply it. {meaning}"
    return Slide(title, text, step, meaning, operands(step, values))


def call(
    f: Callee, span: Span, site: steps.Step, arguments: Sequence[Array], is_again: bool
) -> Slide:
    """`site` is the step that calls `f`.

    `is_again` says that an earlier call of `f` has not yet returned.
    """
    bound, given = _bound(f, arguments)
    if isinstance(site, steps.Apply) and isinstance(site.function, steps.Derived):
        caller = code(site.function.span.text)
    elif site.span.line.function:
        caller = line_name(site.span.line)
    else:
        caller = code(site.span.text) if arguments else "the example"
    text = f"{words.capitalised(caller)} calls {name_of(f)}{' again' if is_again else ''}."
    if is_again:
        text += " The earlier call waits, and keeps its own arguments and locals."
    if bound:
        text += f" Inside, {bound}."
    meaning = _how_to_read(f, len(arguments))
    return Slide(f"Call of {name_of(f)}", text, None, meaning, given, span=span, callee=f)


def _how_to_read(f: Callee, valence: int) -> str:
    if isinstance(f, steps.Lambda):
        return _train(f.steps[-1], valence) if f.steps[-1].span == f.span else BRACES
    if f.is_train:  # it has a Return for each valence, the monadic one first
        ways = [piece for piece in flow.pieces_in(f.body) if isinstance(piece, flow.Return)]
        return _train(ways[0 if valence == 1 else -1].steps[-1], valence)
    if f.is_braces:
        return f"{BRACES} {OPERANDS}" if f.operands else BRACES
    return HEADER


def _train(last: steps.Step, valence: int) -> str:
    """Name the parts of a function that does not name its arguments. `last` gives its result."""
    given = "the argument" if valence == 1 else "the arguments"
    sides = last.arguments if isinstance(last, steps.Apply) else []
    if all(side.span == last.span for side in sides):
        return f"It does not name its arguments: {code(last.span.text)} just gets {given}."
    assert isinstance(last, steps.Apply)
    taken = []
    for side in sides:
        is_function = any(map(steps.is_argument, steps.in_order(side)))
        name = code(side.span.text)
        taken.append(f"what {name} makes of {given}" if is_function else name)
    return (
        f"{code(last.span.text)} is a train, which does not name its arguments. "
        f"In it, {code(last.function.span.text)} gets {listed(taken)}."
    )


def returned(
    f: Callee, site: steps.Step, arguments: Sequence[Array], result: Array, is_direct: bool
) -> Slide:
    """`is_direct` says that `site` itself made the call, and not an operator in it."""
    bound, given = _bound(f, arguments)
    line = site.span.line
    which = f"The call of {name_of(f)} in which {bound}" if bound else name_of(f)
    where = f", and the run returns to {line_name(line)}" if line.function else ""
    text = f"{which} ends{where}."
    if result is NO_VALUE:
        text += " It has no result."
    elif isinstance(f, flow.Routine) and f.result:
        text += f" Its result is {code(written(f.result))}, {described(result)}."
    else:
        text += f" Its result is {described(result)}."
    return Slide(
        f"Return from {name_of(f)}",
        text,
        site if is_direct else None,
        given=given,
        result=None if result is NO_VALUE else drawn("Result", result),
        span=site.caret,
        callee=f,
    )


def unfinished(
    f: Callee, site: steps.Step, arguments: Sequence[Array], made: int, shown: int, depth: int
) -> Slide:
    """The run is ending in a call of `f` that is not shown, `depth` calls below the `site`.

    `made` counts the site's calls so far, and `shown` those of them that have slides.
    """
    bound, given = _bound(f, arguments)
    text = f"The page passes over this call by {code(site.caret.text)}, up to its last step."
    if made > 1:
        text = (
            f"{code(site.caret.text)} has made {made:,} calls, and the page has shown {shown}. "
            f"It passes over the rest, up to the last step of call {made:,}."
        )
    text += f" That step is in {name_of(f)}"
    if depth > 1:
        text += f", {depth:,} calls further down"
    text += f", where {bound}." if bound else "."
    return Slide("Calls left out", text, given=given, span=site.caret, callee=f)
