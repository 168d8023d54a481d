"""⎕SIGNAL and ⎕ES. No error is trapped, so it only matters that the module raises one."""

import aplish as ap

from ..applying import arguments_of, rule
from ..context import Context
from ..known.forms import NOTHING, least
from ..known.templates import atom
from ..known.values import Fails, Value, py

CHOOSING = (ap.replicate, ap.repeat, ap.reshape)


@rule(ap.signal, ap.simulate_event, ragged=True)
def signal(w: Context, *arguments: Value) -> Value:
    event = arguments[-1]
    count, chosen = next(filter(None, (arguments_of(event, f) for f in CHOOSING)), (None, event))
    texts = [a for x in (arguments[0], chosen) if (a := x.known) is not None and a.text]
    message = "".join(texts[0].data.ravel()) if texts else "APL signals an error"
    if all(map(least, event.shape)):
        raise Fails("ValueError", message)
    if count and count.form.size == 1:
        w.check(py("not {}", w.items(count)[0]), message)
    else:
        w.check(py("{} == 0", w.length(event)), message)
    return Value(NOTHING, atom())
