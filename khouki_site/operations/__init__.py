"""Running the site: startup, workers, health checks, metrics, logging and backups."""
