"""/watch/: a good live public match, or else a recent pick, and then the next."""
