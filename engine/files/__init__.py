"""Reading and checking what is on disk."""
