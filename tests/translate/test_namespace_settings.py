"""Random programs of three namespaces, against a direct model of Dyalog's rule for ⎕IO.

The rule: each namespace has one ⎕IO, and a function that sets it puts it back when it returns.
A program returns every ⎕IO that it saw. It must give the model's answer, or be refused.
"""

from typing import NamedTuple

from hypothesis import given
from hypothesis import strategies as st

from aplish import APLError
from aplish.more.compare import as_lists
from aplish.translate import Workspace, evaluate

SPACES = ["#", "#.A", "#.B"]


class Function(NamedTuple):
    name: str
    space: str
    steps: list  # ("look",), ("set", 0), ("call", f), ("operand",) or ("apply", operator, step)
    is_traditional: bool = False

    @property
    def is_operator(self):
        return self.name.startswith("op")


def steps_among(earlier, has_operand):
    plain = [("look",), *(("call", f) for f in earlier if not f.is_operator)]
    plain += [("operand",)] * has_operand
    applied = [("apply", f, step) for f in earlier if f.is_operator for step in plain]
    kinds = [plain, plain, [("set", 0), ("set", 1)], applied or plain]
    return st.lists(st.sampled_from(kinds).flatmap(st.sampled_from), min_size=1, max_size=3)


@st.composite
def programs(draw):
    origins = {space: draw(st.sampled_from([1, 0])) for space in SPACES}
    functions = []
    for i in range(draw(st.integers(2, 5))):
        is_operator = draw(st.booleans())
        steps = draw(steps_among(functions, is_operator)) + [("operand",)] * is_operator
        name, space = f"{'op' if is_operator else 'f'}{i}", draw(st.sampled_from(SPACES))
        functions.append(Function(name, space, steps, draw(st.booleans())))
    inputs = draw(st.lists(steps_among(functions, False), min_size=1, max_size=3))
    return origins, functions, [Function("", "#", steps) for steps in inputs]


def modelled(f, origins, operand=None):
    def seen_by(step):
        match step:
            case ("look",):
                return [origins[f.space]]
            case ("set", value):
                origins[f.space] = value
                return []
            case ("call", g):
                return modelled(g, origins)
            case ("operand",):
                return operand()
            case ("apply", operator, inner):
                return modelled(operator, origins, lambda: seen_by(inner))

    before = origins[f.space]
    seen = [origin for step in f.steps for origin in seen_by(step)]
    origins[f.space] = before
    return seen


def written(f):
    def function_of(step):
        match step:
            case ("look",):
                return "⍳"
            case ("call", g):
                return f"{g.space}.{g.name}"
            case ("operand",):
                return "g" if f.is_traditional else "⍺⍺"
            case ("apply", operator, inner):
                return f"({function_of(inner)} {operator.space}.{operator.name})"

    lines = [f"⎕IO←{s[1]}" if s[0] == "set" else f"r←r,{function_of(s)} 1" for s in f.steps]
    lines.insert(f.steps[0][0] == "set", "r←⍬")
    if f.is_traditional:
        header = f"r←(g {f.name})n" if f.is_operator else f"r←{f.name} n"
        return "\n".join([f"∇{header};⎕IO", *lines, "∇"])
    return f"{f.name}←" * bool(f.name) + "{" + " ⋄ ".join([*lines, "r"]) + "}"


def listing_of(origins, functions):
    lines = []
    for space in SPACES:
        own = [f"⎕IO←{origins[space]}", *(written(f) for f in functions if f.space == space)]
        lines += own if space == "#" else [f":Namespace {space[2:]}", *own, ":EndNamespace"]
    return "\n".join(lines)


def answer_of(run, text):
    try:
        return as_lists(run(text))
    except APLError as error:
        assert error.name == "NONCE ERROR"
        return "refused"


@given(programs())
def test_each_namespace_has_the_origin_that_dyalog_gives_it(program):
    origins, functions, inputs = program
    listing = listing_of(origins, functions)
    is_changed = any(step[0] == "set" for f in functions + inputs for step in f.steps)
    workspace = Workspace("dyalog")
    workspace.run(listing)
    for f in inputs:
        allowed = [modelled(f, origins), *["refused"] * is_changed]
        assert answer_of(evaluate, f"{listing}\n{written(f)}1") in allowed
        assert answer_of(evaluate, f"{listing}\n{written(f).strip('{}')}") in allowed
        assert answer_of(workspace.evaluate, f"{written(f)}1") in allowed
