"""Where NumPy's rule is not APL's. A module is given a copy of each function here that it uses.

So they have no annotations, and each calls only NumPy and the others in its own file. Their
docstrings and comments are copied too.

calls        checks of a function's arguments, and its scope and branches
arithmetic   ⎕CT, division by 0, and integers that would wrap round
arrays       fills, searches, and selections that a subscript cannot make
operators    loops for Power and Key
text         Format and case
chance       Roll and Deal, from ⎕RL
"""

from . import arithmetic, arrays, calls, chance, operators, text

FILES = (calls, arithmetic, arrays, operators, text, chance)  # in the order that a module has them
