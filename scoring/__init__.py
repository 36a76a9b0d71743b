"""Expanded prompt and text in, numbers out."""
