"""The rules again, for thousands of games at once. Its tables are worked out from games.rules."""
