"""Tries a listing on other arguments than its example's.

`translate --numpy` does this to check the module that it has written, and `aplish check` to mark a
student's port.

    search      finds the inputs, and learns from each run where to look next
    arguments   makes arguments that are like the example's, and perturbs them
    properties  what is plainly true of an example, such as that it is sorted
    shrinking   makes arguments that show a difference smaller
    limits      stops a run that goes on too long, by its steps or by the clock
    rounding    tells a wrong answer from one that differs only by rounding
    observer    watches one run: notes its branches and passes, and can disturb its sums
"""
