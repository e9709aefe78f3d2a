"""The rules of the card game, as pure functions and immutable values. Django is not imported."""

from games.rules.cards import HAND_SIZE, Card, Cards, in_order
from games.rules.classic import CLASSIC
from games.rules.errors import BadRecord, Fault, IllegalMove, MalformedMove
from games.rules.game import MOVE_LIMIT, Game
from games.rules.moves import Exchange, Move, Play, Turn, move_from_json, move_to_json
from games.rules.pigs import Look, Pig, Pigs, Row
from games.rules.pretty import PRETTY
from games.rules.ruleset import Ruleset
from games.rules.rulesets import RULESETS, SEAT_COUNTS
from games.rules.shuffle import FairShuffle, seed_hash
from games.rules.view import View, view

__all__ = [
    "CLASSIC",
    "HAND_SIZE",
    "MOVE_LIMIT",
    "PRETTY",
    "RULESETS",
    "SEAT_COUNTS",
    "BadRecord",
    "Card",
    "Cards",
    "Exchange",
    "FairShuffle",
    "Fault",
    "Game",
    "IllegalMove",
    "Look",
    "MalformedMove",
    "Move",
    "Pig",
    "Pigs",
    "Play",
    "Row",
    "Ruleset",
    "Turn",
    "View",
    "in_order",
    "move_from_json",
    "move_to_json",
    "seed_hash",
    "view",
]
