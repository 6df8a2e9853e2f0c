"""What several rule sets share."""
