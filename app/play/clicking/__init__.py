"""What a click on the map means: the action tool, its proposals and its cards."""
