"""Light values: what the runner holds in place of small Arrays, since NumPy is slow to start.

    7  2.5  'a'      a number or a character       a Python number, or a string of length 1
    1 2 3  'abc'     a short simple vector         a tuple: all integers, all floats or all text
    (1 2) 'ab' 3     a short vector of those       a Nest
    ⊂1 2 3           a scalar that holds an array  a Box

`array` takes any of them, so every function does. The functions here work on them directly, and
give None where the primitive itself must be called. `drafts` changes variables in place.
"""
