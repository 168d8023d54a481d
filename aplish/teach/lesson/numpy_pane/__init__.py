"""The NumPy pane. What it highlights has been run, and compared with the value on the slide.

pane      chooses each slide's highlight, and the label that says how it differs
probes    runs the module, to learn the value of each step's code
moments   pairs each run of a step in NumPy with the same run in APL
"""

from .pane import NumPyPane

__all__ = ["NumPyPane"]
