"""The daily puzzle, earlier days, more puzzles on request, and streaks."""
