"""Learners' text as sentences, words and sparse rows."""
