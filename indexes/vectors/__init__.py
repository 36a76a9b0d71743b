"""Word vectors, trained from an index's text or imported, and stored with that index."""

from indexes.vectors.manifest import trained_methods, vectors_id

__all__ = ["trained_methods", "vectors_id"]
