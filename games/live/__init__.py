"""Keeps open pages up to date by WebSocket or polling, and runs bots' moves and turn timeouts."""
