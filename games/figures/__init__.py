"""How the site is doing: daily totals that name nobody, and their graphs."""
