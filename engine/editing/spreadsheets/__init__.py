"""Creatures and parties as CSV: one creature to a row, and one field of its sheet to a column."""
