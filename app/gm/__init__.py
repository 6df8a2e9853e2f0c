"""The GM's controls over a fight."""
