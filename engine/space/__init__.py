"""Grids, walls, sight, cover, areas and routes, measured in cells. Knows no game."""
