import shlex
import shutil
import signal
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from games.bots import Level
from games.bots.arena import Forfeit, play_games
from games.bots.arena_records import CannotSave, RecordFolder
from games.bots.arguments import LEVEL_NAMES, add_ruleset, add_seed, at_least, seconds
from games.bots.measures.intervals import share
from games.bots.programs import FIRST_MOVE_FACTOR, Program
from games.bots.protocol import question
from games.rules import RULESETS, Game


class Command(BaseCommand):
    help = "Play bots or programs against each other, and print each seat's win rate."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "levels",
            metavar="PLAYER",
            nargs="+",
            help=f"one for each seat: {', '.join(LEVEL_NAMES)}, or in quotes the command of a "
            'program that speaks the engine protocol, such as "python mybot.py"',
        )
        parser.add_argument("--games", type=at_least(1), default=1000, help="default: 1000")
        parser.add_argument(
            "--time-limit",
            type=seconds,
            default=2,
            metavar="SECONDS",
            help=f"for a program's move; its first gets {FIRST_MOVE_FACTOR} times that "
            "(default: 2)",
        )
        parser.add_argument(
            "--records",
            type=Path,
            metavar="FOLDER",
            help="save each game there as game-N.json, to watch at /replays/open/",
        )
        add_ruleset(parser)
        add_seed(parser)

    def handle(
        self, *, levels: list[str], games: int, time_limit: float, seed: int, **options: Any
    ) -> None:
        ruleset = RULESETS[options["ruleset"]]
        sizes = ruleset.seat_counts
        if len(levels) not in sizes:
            raise CommandError(
                f"name {sizes[0]} to {sizes[-1]} levels or programs, one for each "
                "seat, as in: arena expert normal"
            )
        wins: Counter[int | None] = Counter()
        folder = None
        try:
            with ExitStack() as running:
                players = [_seated(name, time_limit, running) for name in levels]
                if options["records"]:
                    folder = RecordFolder(options["records"], levels, games=games)
                played = play_games(players, games=games, seed=seed, ruleset=ruleset)
                for game in tqdm(played, total=games, unit="game", leave=False, disable=None):
                    wins[game.winner] += 1
                    if folder:
                        folder.save(game, wins.total())
        except CannotSave as error:
            raise CommandError(error) from None
        except Forfeit as failure:
            view, number = failure.view, wins.total() + 1
            assert view.seat is not None
            raise CommandError(
                f"seat {view.seat} ({levels[view.seat]}) failed in game {number}, "
                f"at move {len(view.history) + 1}: {failure}.\n"
                f"{_save_unfinished(failure.game, number, folder)}It was sent:\n{question(view)}"
            ) from None
        finally:
            if wins:
                self.write_table(levels, wins, seed)

    def write_table(self, names: Sequence[str], wins: Counter[int | None], seed: int) -> None:
        games, width = wins.total(), max(6, *map(len, names))
        self.stdout.write(f"games: {games}, seed: {seed}, par: {1 / len(names):.1%}")
        self.stdout.write(f"seat  {'level':{width}}    wins  rate (95% interval)")
        for seat, name in enumerate(names):
            rate = share(wins[seat], games)
            self.stdout.write(f"{seat:4}  {name:{width}} {wins[seat]:7}  {rate:.1%}")
        if wins[None]:
            self.stdout.write(f"stopped by the move limit: {wins[None]}")


def _save_unfinished(game: Game, number: int, folder: RecordFolder | None) -> str:
    """Save the game in which a bot failed, and return a line that says where it is.

    If saving fails, return that error as the line, so that the bot's failure is still reported.
    """
    try:
        return f"The game so far is in {folder.save(game, number)}\n" if folder else ""
    except CannotSave as error:
        return f"{error}\n"


def _seated(name: str, time_limit: float, running: ExitStack) -> Level | Program:
    if name in LEVEL_NAMES:
        return Level(name)
    try:
        command = shlex.split(name)
        if not command or not shutil.which(command[0]):
            raise CommandError(
                f"{name!r} is neither a level ({', '.join(LEVEL_NAMES)}) nor a program that can "
                'be run, such as "python mybot.py"'
            )
        running.enter_context(_exiting_on_signals())
        return running.enter_context(Program(command, time_limit=time_limit))
    except (ValueError, OSError) as error:
        raise CommandError(f"cannot start {name!r}: {error}") from None


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into SystemExit, so that clean-up kills the bots' subprocesses."""
    earlier = {
        number: signal.signal(number, lambda number, frame: sys.exit(128 + number))
        for number in (signal.SIGTERM, signal.SIGHUP)
    }
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
