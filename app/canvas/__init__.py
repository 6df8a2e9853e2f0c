"""One map view, made of small layers. Painters work in cells unless they say otherwise."""
