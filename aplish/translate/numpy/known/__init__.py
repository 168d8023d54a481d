"""What the NumPy writer knows about a program before it runs.

conditions      when a rule's simple NumPy is APL, and whether the module may assume so
forms           a value's rank, nesting, kind and range, and so how Python holds it
templates       Python expressions from templates, with just the parentheses that they need
values          a value: its form, its Python and how it was made
verbs           a function to apply, and the rule that writes it
state           the variables at one point of a function, and the checks that have passed
indices         the variables that an idiomatic module counts from 0
program_names   what each name is called in Python, which are functions, and which are global
"""
