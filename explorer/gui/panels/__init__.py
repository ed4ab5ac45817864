"""The tools beside the map, and the training page."""
