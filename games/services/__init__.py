"""The only code that writes matches. Views, consumers, the timekeeper and the admin share it."""
