"""Ways into a match: the home page, new tables, quick match and rematches."""
