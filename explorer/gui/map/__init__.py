"""The map and what floats over it."""
