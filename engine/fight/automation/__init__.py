"""Abilities, triggers and fixtures: when something happens, if some things hold, do some things."""
