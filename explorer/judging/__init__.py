"""Numbers about a space, each of which can be shown as a section of a report."""
