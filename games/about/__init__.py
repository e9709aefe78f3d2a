"""The about, conduct and privacy pages, and the rules for search engines."""
