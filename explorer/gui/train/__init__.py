"""The page that trains word vectors, and shows the run as it goes."""
