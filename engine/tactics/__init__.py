"""Computer-run tokens, tactical overlays and simulation. Knows no game."""
