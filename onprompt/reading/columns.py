"""Pickles from version 1.0 look for `Columns` here."""

from onprompt.reading.tables.columns import Columns

__all__ = ["Columns"]
