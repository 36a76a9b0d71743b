"""Word vectors, trained from an index's text or imported, and stored with that index."""
