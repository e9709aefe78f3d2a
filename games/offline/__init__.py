"""Play with no connection: what the browser needs to referee and draw a match by itself."""
