"""The review of a finished match: its queue, its subprocess, and its page."""
