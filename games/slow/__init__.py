"""Slow matches as their players meet them: inbox lines, the deadline, and catching up."""
