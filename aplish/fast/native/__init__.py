"""Native values: what the runner holds in place of small Arrays, on which NumPy is slow.

    7  2.5  'a'      a number or a character       a Python number, or a string of length 1
    1 2 3  'abc'     a short simple vector         a tuple: all integers, all floats or all text
    (1 2) 'ab' 3     a short vector of those       a NestedTuple
    ⊂1 2 3           a scalar that holds an array  an Enclosed

`array` converts any of them, so every function accepts them. The *native form* of a primitive works
on them directly: that of `⌽` is `a[::-1]`. It may also be given an Array, or a variable that is
being changed in place. It gives None to decline, and then the primitive itself is called.

    values        the kinds of native value, and conversion to and from an Array
    items         from an array to a list of its items, and back
    scalars       the native forms of the scalar functions
    in_place      indexing, and indexed assignment without a copy
    functions     the native forms of the other primitives
    nested        those that work on a NestedTuple or an Enclosed
    rearranging   Take, Rotate and the like on small arrays, by remembering where the items go
    dispatch      which native form a primitive has, and what is tried when it declines
    matrices      `+.×` of short vectors and small matrices
    operators     Each, Reduce, Scan and inner product, as Python loops
    calls         defined functions that take and give native values
    statements    what the compiled code calls for strands, tests, branches and assignments
"""
