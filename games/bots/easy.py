"""The easy bot. It picks at random among useful moves, and uses wash, rain and dash last."""

from random import Random

from games.bots.sight import winning_move
from games.rules import Card, Exchange, Move, Pig, Play, View

_LAST_RESORTS = {Card.WASH, Card.RAIN, Card.DASH}


def choose(view: View, rng: Random) -> Move:
    if win := winning_move(view):
        return win
    plays = [move for move in view.legal if isinstance(move, Play) and _has_a_point(move, view)]
    if not plays:
        # No play is useful, so exchange a card. In the classic game the hand then has no mud to
        # lose, because a mud card can always be played.
        return rng.choice(_smallest_exchanges(view) or view.legal)
    cards = sorted({play.card for play in plays})
    card = rng.choice([card for card in cards if card not in _LAST_RESORTS] or cards)
    return rng.choice([play for play in plays if play.card is card])


def _smallest_exchanges(view: View) -> list[Move]:
    return [move for move in view.legal if isinstance(move, Exchange) and len(move.cards) == 1]


def _has_a_point(play: Play, view: View) -> bool:
    assert view.seat is not None
    match play.card:
        case Card.RAIN:
            exposed = [row.count(Pig(dirty=True)) for row in view.pigs]
            return max(exposed) > exposed[view.seat]
        case Card.LIGHTNING:
            return play.seat != view.seat
        case Card.BEAUTY:
            # Play a beauty card even on an opponent's pig, unless that would win them the game.
            return view.winner_after(play) is None
        case Card.DASH:
            return play.seat != view.seat and view.winner_after(play) is None
        case _:
            return True
