"""The only code that changes a match. Views, consumers, the timekeeper and the panel share it."""
