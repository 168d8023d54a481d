"""Tries a listing on other arguments than its example's.

`translate --numpy` does this to check the module that it has written, and `aplish check` to mark a
student's port.

    arguments   makes arguments that are like the example's
    shrinking   makes arguments that show a difference smaller
    limits      stops a run that goes on too long, by its steps or by the clock
    rounding    tells a wrong answer from one that differs only by rounding
    observer    watches one run: counts its steps, and can change the last bits of its sums
"""
