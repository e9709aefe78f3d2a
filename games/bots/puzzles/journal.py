"""Caches the playout results of candidate puzzles on disk, so an interrupted run can resume."""

import json
from contextlib import suppress
from pathlib import Path
from random import Random

from games.bots.puzzles.proving import proven_chances
from games.bots.puzzles.scouting import Candidate
from games.rules import Move


class Journal:
    """A disk cache of simulated win rates. A puzzle's name is both its key and its random seed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._kept: dict[str, list[float]] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValueError):  # Skip a truncated line. Its result will be recomputed.
                name, chances = json.loads(line)
                self._kept[name] = chances

    def chances(self, candidate: Candidate) -> dict[Move, float]:
        """Return each move's win chance, or {} if playouts do not confirm the puzzle's answer."""
        name = candidate.name
        if name not in self._kept:
            proven = proven_chances(candidate.view, candidate.moves, Random(name)) or {}
            self._kept[name] = list(proven.values())
            with self._path.open("a") as file:
                # Write the newline first, in case an interrupted run left the last line truncated.
                file.write("\n" + json.dumps([name, self._kept[name]]))
        return dict(zip(candidate.moves, self._kept[name], strict=False))
