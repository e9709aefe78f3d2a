"""Sends new inbox notifications by Web Push, which reaches a browser even if the site is closed."""
