"""Quick match: a queue of players, and the pairing that seats them together."""
