"""The Recommend tool: a taste and its lists, new items, and how good the vectors are."""
