"""Text to lines of tokens."""
