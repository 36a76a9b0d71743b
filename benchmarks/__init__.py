"""Measurements behind docs/results.md. `make bench` runs them all."""
