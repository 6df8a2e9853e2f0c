"""Selecting things on a map, and moving, turning, deleting and pasting them."""
