"""Users, guests, names, sign-in and sanctions. This app knows nothing of games."""
