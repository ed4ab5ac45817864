"""The Embed page: vectors from texts, photos and pretrained models."""
