"""Web Push: the inbox's new lines, sent to browsers whose pages are closed."""
