"""The players' display."""
