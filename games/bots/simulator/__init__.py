"""A numpy simulator for thousands of games at once, with tables derived from games.rules."""
