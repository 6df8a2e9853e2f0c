"""Play beyond one fight, in the window: parties, combats, goals, crowds and quick fights."""
