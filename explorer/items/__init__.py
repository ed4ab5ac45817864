"""Vectors for the items of an event log, and recommendations from them."""
