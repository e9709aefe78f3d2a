"""Who runs the site, how to behave on it, what it keeps, and what search engines may list."""
