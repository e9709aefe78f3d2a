"""Positions at a full-sized table, which the networks need, and views as a referee sends them."""

from collections import Counter

from games.rules import CLASSIC, Card, FairShuffle, Game, in_order, move_to_json, view
from tests.games.rules.positions import CLEAN, SEED, played


def duel(*, mine=(), theirs=(), hand, their_hand=(Card.BARN,) * 3, ruleset=CLASSIC):
    """Two seats, with seat 0 on turn. Rows are filled up with clean pigs."""
    pigs = tuple((*row, *[CLEAN] * (ruleset.pigs_per_seat[2] - len(row))) for row in (mine, theirs))
    built = [card for row in pigs for pig in row for card in pig.cards]
    pile = Counter(ruleset.deck) - Counter([*hand, *their_hand, *built])
    return Game(
        pigs=pigs,
        hands=(in_order(hand), in_order(their_hand)),
        draw_pile=FairShuffle(SEED)(tuple(pile.elements()), 0),
        shuffle=FairShuffle(SEED),
        turn=0,
        ruleset=ruleset,
    )


def on_turn(game):
    return view(game, game.turn)


def open_games(seats, *, games=3, ruleset=CLASSIC):
    """Every position with a move to make, from a few mixed games."""
    return [
        game
        for seed in range(games)
        for game in played(seats, seed, ruleset=ruleset)
        if not game.over
    ]


def view_as_json(game):
    seen = on_turn(game)
    return {
        **({} if game.ruleset == CLASSIC else {"ruleset": game.ruleset.name}),
        "seat": seen.seat,
        "hand": [card.value for card in seen.hand],
        "pigs": [[pig.traits for pig in row] for row in seen.pigs],
        "draw_pile": seen.draw_pile,
        "discard_pile": [card.value for card in in_order(seen.discard_pile)],
        "history": [{"seat": seat, **move_to_json(move)} for seat, move in seen.history],
        "legal": [move_to_json(move) for move in seen.legal],
    }
