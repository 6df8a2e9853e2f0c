"""Moving tokens: by their own steps, as a group, by force and by falling."""
