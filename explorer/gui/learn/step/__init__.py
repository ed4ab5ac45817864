"""The lesson on one SGD step."""
