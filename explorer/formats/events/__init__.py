"""Event logs and catalogues: who did what to which item, and what the items are."""
