"""Compiles a program, and runs it."""
