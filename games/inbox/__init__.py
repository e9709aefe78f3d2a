"""What a player is told. A feature defines a `kinds.Kind`, and calls `services.post`."""
