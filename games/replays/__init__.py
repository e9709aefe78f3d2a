"""Finished matches: the replay viewer, the lists, records, and the check of a fair deal."""
