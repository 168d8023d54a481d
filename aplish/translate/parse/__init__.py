"""Tokens to a tree."""
