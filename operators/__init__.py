"""Operators are thin: they check the context, call the host and report."""
