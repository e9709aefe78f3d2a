"""Keeps each proof on disk as it is finished, so that a run that was stopped can go on."""

import json
from contextlib import suppress
from pathlib import Path
from random import Random

from games.bots.puzzles.proving import proven_chances
from games.bots.puzzles.scouting import Candidate
from games.rules import Move


class Journal:
    """A proof is seeded by its candidate's name, so a kept one is the same as a fresh one."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._kept: dict[str, list[float]] = {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValueError):  # A line that was cut off is proven again.
                name, chances = json.loads(line)
                self._kept[name] = chances

    def chances(self, candidate: Candidate) -> dict[Move, float]:
        """Each move's chance, or nothing if the candidate fails its proof."""
        name = candidate.name
        if name not in self._kept:
            proven = proven_chances(candidate.view, candidate.moves, Random(name)) or {}
            self._kept[name] = list(proven.values())
            with self._path.open("a") as file:
                # The newline comes first, to end a line that was cut off.
                file.write("\n" + json.dumps([name, self._kept[name]]))
        return dict(zip(candidate.moves, self._kept[name], strict=False))
