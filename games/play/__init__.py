"""The match page, the actions on it, hints, and the rules page."""
