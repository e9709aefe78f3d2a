"""The leaderboard, profiles and player search; an account's settings, download and deletion."""
