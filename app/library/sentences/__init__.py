"""Forms that build an ability or a trigger as a sentence, from menus."""
