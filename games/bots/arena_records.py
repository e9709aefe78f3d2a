"""Saves the bot-against-bot games of arena.py, each as a JSON game record in its own file."""

import json
import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path

from games.bots.arena import record_of
from games.bots.arguments import LEVEL_NAMES
from games.rules import Game
from games.rules.record import Player


class CannotSave(Exception):
    pass


class RecordFolder:
    def __init__(self, path: Path, entrants: Sequence[str], *, games: int) -> None:
        """Create the folder if it is missing, and check it. Raises CannotSave."""
        self._path, self._players, self._digits = path, _players(entrants), len(str(games))
        try:
            path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path).close()
        except FileExistsError:
            raise CannotSave(f"cannot save records in {path}: it is not a folder") from None
        except OSError as error:
            raise CannotSave(f"cannot save records in {path}: {error.strerror}") from None
        if earlier := min(path.glob("game-*.json"), default=None):
            raise CannotSave(
                f"{earlier} exists already: move the old records, or name a new folder"
            )

    def save(self, game: Game, number: int) -> Path:
        """Raises CannotSave."""
        path = self._path / f"game-{number:0{self._digits}}.json"
        record = record_of(game, self._players)
        try:
            with path.open("x", encoding="utf-8") as file:
                file.write(json.dumps(record.to_json()) + "\n")
        except OSError as error:
            raise CannotSave(f"cannot save {path}: {error.strerror}") from None
        return path


def _players(entrants: Sequence[str]) -> list[Player]:
    """Name each player by its bot level or its command line, with paths cut to file names.

    If two players have the same name, each gets its seat number added.
    """
    names = [" ".join(Path(word).name for word in shlex.split(entrant)) for entrant in entrants]
    return [
        Player(
            name if names.count(name) == 1 else f"{name} {seat}",
            bot=entrant if entrant in LEVEL_NAMES else None,
        )
        for seat, (name, entrant) in enumerate(zip(names, entrants, strict=True))
    ]
