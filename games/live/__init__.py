"""What keeps open pages up to date: the consumer, the hub, polling and the timekeeper."""
