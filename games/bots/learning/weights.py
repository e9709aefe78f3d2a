"""Loads and saves trained networks. Each ruleset and player count has its own `Networks` pair."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from games.bots.learning.network import Network
from games.rules import CLASSIC, Ruleset

SHIPPED = Path(__file__).parents[1] / "weights"


class Networks(NamedTuple):
    expert: Network  # This network sees only one player's view. It chooses and judges moves.
    onlooker: Network  # This network sees every hand. The review's graph and luck score use it.


@cache
def shipped(seats: int, ruleset: Ruleset) -> Networks:
    return load(seats, SHIPPED, ruleset)


def load(seats: int, folder: Path, ruleset: Ruleset) -> Networks:
    return Networks(*map(Network.load, _paths(seats, folder, ruleset)))


def save(networks: Networks, seats: int, folder: Path, ruleset: Ruleset) -> None:
    for network, path in zip(networks, _paths(seats, folder, ruleset), strict=True):
        network.save(path)


def _paths(seats: int, folder: Path, ruleset: Ruleset) -> list[Path]:
    prefix = "" if ruleset == CLASSIC else f"{ruleset.name}-"
    return [folder / f"{prefix}{role}-{seats}.npz" for role in Networks._fields]
