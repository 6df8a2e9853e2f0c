"""Choosing each kind of action, other than a move."""
