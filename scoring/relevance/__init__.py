"""How near a text is to its prompt, by words and by meaning, on one scale for all prompts."""
