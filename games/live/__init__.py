"""What runs on a server process's event loop: the consumers, the hub and the timekeeper."""
