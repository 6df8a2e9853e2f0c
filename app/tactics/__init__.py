"""Tactical overlays and the computer player, in the window."""
