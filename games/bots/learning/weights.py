"""Where trained networks are kept: two files for each table size."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from games.bots.learning.network import Network

SHIPPED = Path(__file__).parents[1] / "weights"


class Networks(NamedTuple):
    expert: Network  # Sees what one seat sees. It chooses moves and judges them.
    onlooker: Network  # Sees every hand. It gives the review's graph and measures luck.


@cache
def shipped(seats: int) -> Networks:
    return load(seats, SHIPPED)


def load(seats: int, folder: Path) -> Networks:
    return Networks(*map(Network.load, _paths(seats, folder)))


def save(networks: Networks, seats: int, folder: Path) -> None:
    for network, path in zip(networks, _paths(seats, folder), strict=True):
        network.save(path)


def _paths(seats: int, folder: Path) -> list[Path]:
    return [folder / f"{role}-{seats}.npz" for role in Networks._fields]
