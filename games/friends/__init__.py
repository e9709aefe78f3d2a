"""Playing the same people again: friendships, and invitations to a table."""
