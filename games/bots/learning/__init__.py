"""The networks behind the expert and the review, and how they learn from self-play."""
