"""Texts, words in context, photos and token tables -> Space, by pretrained models."""
