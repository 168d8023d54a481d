"""Tree to steps."""
