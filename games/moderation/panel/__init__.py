"""The moderators' panel, built on Django's admin. Its views write only through services."""
