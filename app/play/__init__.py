"""The GM's view of a fight."""
