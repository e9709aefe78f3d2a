"""Renders a match for one viewer. It reads a game only through a seat's view."""
