"""⎕SIGNAL and ⎕ES. No error is trapped, so it only matters that the module raises one."""

from collections.abc import Sequence

import aplish as ap

from ..applying import rule
from ..context import Context
from ..known.forms import NOTHING, least
from ..known.templates import atom
from ..known.values import Fails, Value, py


@rule(ap.signal, ap.simulate_event, ragged=True)
def signal(w: Context, *arguments: Value) -> Value:
    return signal_if(w, arguments[-1], arguments)


def signal_if(
    w: Context, event: Value, messages: Sequence[Value], count: Value | None = None
) -> Value:
    """Assert that `event` is empty, or that the one `count` that it was repeated by is 0.

    The reason that is given is the first of the `messages` that is a text, written out.
    """
    texts = [a for x in messages if (a := x.known) is not None and a.text]
    message = "".join(texts[0].data.ravel()) if texts else "APL signals an error"
    if all(map(least, event.shape)):
        raise Fails("ValueError", message)
    if count and count.form.size == 1:
        w.check(py("not {}", w.items(count)[0]), message)
    else:
        w.check(py("{} == 0", w.length(event)), message)
    return Value(NOTHING, atom())
