"""The libraries of creatures and weapons, as the editor, the party and the GM's screen offer them."""
