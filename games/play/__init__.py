"""The match page, the actions on it, hints, the guided match, and the rules page."""
