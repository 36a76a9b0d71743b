"""What an index keeps on disk, and how anything versioned is saved, checked and loaded."""
