"""A fight: its state, and how actions resolve on it. Knows no game."""
