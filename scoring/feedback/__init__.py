"""What to tell the writer."""
