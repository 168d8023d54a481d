"""The intermediate representation: the form of a program that the writers and the runner share.

steps     what a statement does, as small steps in APL's order of evaluation
flow      the ifs and loops around the statements, and `Routine`, a translated function
scopes    which names each function reads, writes and calls
hiding    lets a dfn see an outer name until its own local of that name is assigned
clashes   refuses a call that would change the meaning of its callee

`steps` and `flow` are one recursive type: a Routine is made of steps, and a step can define a
Routine. So `steps` names `Routine` in two annotations, and uses nothing else of `flow`.
"""
