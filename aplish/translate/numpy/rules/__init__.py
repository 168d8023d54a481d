"""One rule for each primitive and operator. Importing a module here adds its rules to the table.

A rule is given the context `w`, any operands, and the arguments as Values. It returns a Value:

    @rule(ap.tally, ragged=True)
    def tally(w, x):
        return w.length(x) if x.rank else constant(1)

A scalar function's rule goes under `@scalar(ap.name)`, from `broadcasting`, which sees to nesting.

`Rule`, in `known/verbs.py`, explains the flags. A rule raises `Refused` if it has no NumPy for its
arguments. Combinations of primitives are not recognised here, but in `../idioms.py`.

broadcasting       what all scalar functions share: lining up their arguments
arithmetic         + - × ÷ *
elementary         the other scalar functions that calculate: | ⌊ ⌈ ⍟ ○ !
logic              comparisons, and ~ ∧ ∨
structure          ⍴ ⍳ , ⌽ ⍉, and the others that measure or rearrange an array
joining            Catenate
indexing           brackets, ⌷, Pick and First
slicing            Take and Drop
replicating        Replicate and Expand
nesting            Enclose, Disclose, Enlist and Partition
operators          Each, Commute, and the outer and inner products
repeating          the loop that Reduce and Power share
reductions         Reduce, Scan and N-wise reduce
search             Match, Index of, the set functions and the grades
algebra            ⊥ ⊤ ⌹ 8415⌶
text               Format, Execute, ⎕UCS and ⎕C
effects            Roll, Deal, ⎕NS, ⎕ES and ⎕SIGNAL
dyalog_functions   the functions that only Dyalog has, or that differ there
dyalog_operators   Dyalog's operators
"""

from . import (  # noqa: F401
    algebra,
    arithmetic,
    dyalog_functions,
    dyalog_operators,
    effects,
    elementary,
    indexing,
    joining,
    logic,
    nesting,
    operators,
    reductions,
    replicating,
    search,
    slicing,
    structure,
    text,
)
