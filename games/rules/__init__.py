"""The card game: pure, immutable and free of Django."""

from games.rules.cards import CARD_COUNTS, DECK, HAND_SIZE, Card, Cards, in_order
from games.rules.errors import BadRecord, Fault, IllegalMove, MalformedMove
from games.rules.game import MOVE_LIMIT, PIGS_PER_SEAT, SEAT_COUNTS, Game
from games.rules.moves import Exchange, Move, Play, Turn, move_from_json, move_to_json
from games.rules.pigs import Pig, Pigs
from games.rules.shuffle import FairShuffle, seed_hash
from games.rules.view import View, view

__all__ = [
    "CARD_COUNTS",
    "DECK",
    "HAND_SIZE",
    "MOVE_LIMIT",
    "PIGS_PER_SEAT",
    "SEAT_COUNTS",
    "BadRecord",
    "Card",
    "Cards",
    "Exchange",
    "FairShuffle",
    "Fault",
    "Game",
    "IllegalMove",
    "MalformedMove",
    "Move",
    "Pig",
    "Pigs",
    "Play",
    "Turn",
    "View",
    "in_order",
    "move_from_json",
    "move_to_json",
    "seed_hash",
    "view",
]
