"""Making one building of several maps, a floor from each."""
