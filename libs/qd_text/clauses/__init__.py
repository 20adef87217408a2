"""Prose, one clause at a time. A clause has a meaning only if every word of it is understood."""
