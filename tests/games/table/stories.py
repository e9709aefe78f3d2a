"""Games told move by move, whatever the deal."""

from dataclasses import replace

from games.rules import CLASSIC, Card, Exchange, FairShuffle, Game, Play, in_order, view

PASS, RAIN = Exchange((Card.ROD,)), Play(Card.RAIN)


def mud(seat, pig):
    return Play(Card.MUD, seat, pig)


def wash(seat, pig):
    return Play(Card.WASH, seat, pig)


def after(*moves, seats=2, ruleset=CLASSIC):
    """A spectator's view after these moves, from seat 0 on. Each mover is handed their card."""
    game = Game.deal(seats=seats, first=0, shuffle=FairShuffle(bytes(32)), ruleset=ruleset)
    for move in moves:
        hand = in_order((*move.cards, Card.DOOR, Card.DOOR))
        game = replace(game, hands=(hand,) * seats).after(move)
    return view(game, None)
