"""The neural networks of the expert bot and the post-game review, and their self-play training."""
