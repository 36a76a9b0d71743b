"""What a prompt asks for, and whether an essay does it."""
