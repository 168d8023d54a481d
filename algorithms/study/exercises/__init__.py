"""`apl-cluster exercise` and `apl-cluster check`: a student's NumPy for one of the six.

starter    the file that the student fills in
checking   marks that file, with hints for the classic mistakes
"""
