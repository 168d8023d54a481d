"""Marks a port."""
