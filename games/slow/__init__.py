"""Notifications, deadlines and replays of missed moves for slow matches (days per move)."""
