"""Trying a listing on other arguments."""
