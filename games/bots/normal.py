"""The normal bot. Other levels are measured against it, so its choices must never change."""

from random import Random

from games.bots import pretty_normal
from games.rules import PRETTY, Card, Exchange, Move, Pig, View

_BUILDING = {Card.DOOR: 3.5, Card.BARN: 2, Card.ROD: 1}


def choose(view: View, rng: Random) -> Move:
    return max(view.legal, key=lambda move: (worth(move, view), rng.random()))


def worth(move: Move, view: View) -> float:
    if view.ruleset == PRETTY:
        return pretty_normal.worth(move, view)
    if isinstance(move, Exchange):
        return 0.1 * sum(-1 if card is Card.MUD else 1 for card in move.cards)
    if move.target is None:
        return _worth_of_rain(view)
    seat, index = move.target
    row = view.pigs[seat]
    traits, dirty = sum(row[index]), sum(pig.dirty for pig in row)
    about_to_win = dirty == len(row) - 1
    threat = 3 if about_to_win else dirty / len(row)
    match move.card:
        case Card.MUD:
            return 100 if about_to_win else 5 + traits / 10
        case Card.WASH:
            return 3 + threat + traits / 10
        case Card.LIGHTNING:
            return -1 if seat == view.seat else 1 + threat / 2 + traits / 2
        case card:
            return _BUILDING[card] + traits / 2


def _worth_of_rain(view: View) -> float:
    assert view.seat is not None
    exposed = [row.count(Pig(dirty=True)) for row in view.pigs]
    own = exposed.pop(view.seat)
    return 4 * (max(exposed) - own) - 1
