"""In-site notifications. A feature defines a `kinds.Kind` and calls `services.post`."""
