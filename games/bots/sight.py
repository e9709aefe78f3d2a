"""What anyone at the table can work out from their view."""

from games.rules import Card, Cards, Move, Play, View


def winning_move(view: View) -> Move | None:
    assert view.seat is not None
    if sum(not pig.dirty for pig in view.pigs[view.seat]) != 1:
        return None
    muds = (move for move in view.legal if isinstance(move, Play) and move.card is Card.MUD)
    return next(muds, None)


def seen_cards(view: View) -> Cards:
    """The cards in the own hand, on the discard pile and on the pigs."""
    built = (
        card
        for row in view.pigs
        for pig in row
        for card, there in ((Card.BARN, pig.barn), (Card.DOOR, pig.door), (Card.ROD, pig.rod))
        if there
    )
    return (*view.hand, *view.discard_pile, *built)
