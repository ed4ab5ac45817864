"""Queries, exact neighbours and analogies."""
