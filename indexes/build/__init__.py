"""Articles in, an index out: chunks, workers and assembly."""
