"""The writer of Python that calls `aplish`."""
