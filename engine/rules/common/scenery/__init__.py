"""Acting on the scenery, in any game: doors, containers, and breaking things."""
