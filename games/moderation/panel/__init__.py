"""The moderators' panel, on Django's admin. Its pages only read: services write."""
