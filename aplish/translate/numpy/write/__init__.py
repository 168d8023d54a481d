"""Puts the rules' Python together."""
