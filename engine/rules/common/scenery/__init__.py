"""Acting on the scenery, in any of the built-in games: doors, containers, and breaking things."""
