"""Measure the methods against labelled essays and word pairs."""
