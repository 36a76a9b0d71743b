"""Text in, terms out: the one analyser for articles, prompts and essays."""
