"""Embedding Explorer's Python interface. Each name is imported on first use, so `import explorer` is quick."""

lazy from explorer.analysis.repeats import duplicates
lazy from explorer.encoders.contexts import in_context
lazy from explorer.encoders.embedding import embed
lazy from explorer.encoders.tokens import token_table
lazy from explorer.errors import InputError
lazy from explorer.formats import load, save
lazy from explorer.gui.launch import show
lazy from explorer.gui.offscreen import draw
lazy from explorer.items.cold_start import cold_start
lazy from explorer.items.recommending import recommend, top_items
lazy from explorer.items.training import train_items
lazy from explorer.items.verdict import held_out_scores
lazy from explorer.judging.analogies import evaluate
lazy from explorer.judging.association import bias
lazy from explorer.judging.comparison import compare
lazy from explorer.judging.direction import direction, without_direction
lazy from explorer.judging.health import health
lazy from explorer.judging.outcomes import outcomes
lazy from explorer.judging.report import report
lazy from explorer.judging.reshaping import centred
lazy from explorer.judging.similarity import word_similarity
lazy from explorer.projection import neighbours_kept, place, project
lazy from explorer.search.neighbours import Neighbour
lazy from explorer.searching import score_search, semantic_search, with_model
lazy from explorer.space import Space
lazy from explorer.training.trainer import train

__all__ = [
    "InputError",
    "Neighbour",
    "Space",
    "bias",
    "centred",
    "cold_start",
    "compare",
    "direction",
    "draw",
    "duplicates",
    "embed",
    "evaluate",
    "health",
    "held_out_scores",
    "in_context",
    "load",
    "neighbours_kept",
    "outcomes",
    "place",
    "project",
    "recommend",
    "report",
    "save",
    "score_search",
    "semantic_search",
    "show",
    "token_table",
    "top_items",
    "train",
    "train_items",
    "with_model",
    "without_direction",
    "word_similarity",
]
