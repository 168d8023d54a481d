"""What each glyph means in each dialect."""
