"""Site statistics: anonymous daily totals and their graphs."""
