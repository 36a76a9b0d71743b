"""The only place with Java."""
