from collections.abc import Iterator

from games.bots.reasons.facts import Facts, play_of
from games.bots.reasons.reason import Kind, Reason
from games.rules import Card, Exchange, Move


def harms(facts: Facts, made: Move, better: Move) -> Iterator[Reason]:
    """Yield the ways in which the move `made` hurt its own player or wasted a good card."""
    if play_of(Card.RAIN, made):
        own, theirs = facts.exposed(facts.seat), facts.exposed(*facts.rivals)
        if own and own >= max(facts.exposed(rival) for rival in facts.rivals):
            yield facts.reason(Kind.RAIN_HURTS, count=own)
        if not own and not theirs and Card.RAIN not in better.cards:
            yield facts.reason(Kind.RAIN_WASTED)
    if (lightning := play_of(Card.LIGHTNING, made)) and lightning.seat == facts.seat:
        yield facts.reason(Kind.OWN_BARN)
    thrown_anyway = better.cards.count(Card.MUD) if isinstance(better, Exchange) else 0
    if isinstance(made, Exchange) and made.cards.count(Card.MUD) > thrown_anyway:
        yield facts.reason(Kind.MUD_WASTED)


def wastes(facts: Facts, made: Move, better: Move) -> Iterator[Reason]:
    """Yield a reason if the move `made` defended against a card that no opponent can hold."""
    # Do not say that a card "can wait" if the better move plays or exchanges that card too.
    if made.cards[0] in better.cards:
        return
    if play_of(Card.DOOR, made) and not facts.unseen[Card.WASH]:
        yield facts.reason(Kind.DOOR_CAN_WAIT)
    if play_of(Card.ROD, made) and not facts.unseen[Card.LIGHTNING]:
        yield facts.reason(Kind.ROD_CAN_WAIT)
