"""Chat at a table or in a room."""
