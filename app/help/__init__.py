"""What the window says about itself: the guided fight, the keys, and every action."""
