"""Running the site: starting, workers, health, metrics, logs, and moving data about."""
