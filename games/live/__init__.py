"""Keeps open pages up to date: consumers, polling, the sweep and the timekeeper."""
