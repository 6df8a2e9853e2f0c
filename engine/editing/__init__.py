"""Edits to a scenario's document. Each returns a new one, and shares what it leaves alone."""
