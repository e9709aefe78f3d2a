"""Reproducible measurements of the quality of the bots and of the post-game review."""
