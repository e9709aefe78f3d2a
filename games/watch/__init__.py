"""The /watch/ page, which shows live public matches in turn, or else replays of recent ones."""
