"""Prompt in, expanded prompt out: Pólya-urn feedback and the rival expanders."""
