"""The benchmark: `python -m tests.benchmark [SECTION ...]` prints the tables of docs/speed.md.

It needs the extra [bench]. Each race first checks that both sides give the same answer.
"""

import sys

from .arrays import batches, primitives
from .classics import classics
from .clustering import broadcast, libjay, twins
from .commands import commands
from .loops import growth, loops, plain_numpy

SECTIONS = [
    loops,
    plain_numpy,
    classics,
    growth,
    batches,
    libjay,
    broadcast,
    twins,
    commands,
    primitives,
]

for name in sys.argv[1:] or [section.__name__ for section in SECTIONS]:
    print(f"\n{name}")
    {section.__name__: section for section in SECTIONS}[name]()
