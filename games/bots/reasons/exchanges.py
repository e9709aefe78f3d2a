from collections.abc import Iterator

from games.bots.reasons.facts import Facts, play_of
from games.bots.reasons.reason import Kind, Reason
from games.rules import Card, Exchange, Move
from games.rules.legal import without

# "Exchange to find mud" is given as a reason only if this fraction of the unseen cards is mud.
FAIR_SHARE_OF_MUD = 0.2


def for_exchange(facts: Facts, exchange: Exchange, made: Move | None) -> Iterator[Reason]:
    kept = without(facts.hand, exchange.cards)
    if Card.MUD not in facts.hand:
        if not isinstance(made, Exchange):
            yield from _for_digging(facts, len(exchange.cards), more_than=0)
        elif len(exchange.cards) > len(made.cards):
            yield from _for_digging(facts, len(exchange.cards), more_than=len(made.cards))
    rains = facts.unseen[Card.RAIN]
    mud_was_an_option = made is None or play_of(Card.MUD, made)
    if Card.MUD in kept and mud_was_an_option and rains and not facts.empty_barns:
        yield facts.reason(Kind.HOLD_MUD, count=rains)
    rain_was_spent = made and made.cards.count(Card.RAIN) > exchange.cards.count(Card.RAIN)
    if rain_was_spent and not facts.exposed(facts.seat):
        yield facts.reason(Kind.HOLD_RAIN)
    if not isinstance(made, Exchange) and facts.playable.isdisjoint(exchange.cards):
        yield facts.reason(Kind.DEAD_CARDS, count=len(exchange.cards))


def _for_digging(facts: Facts, draws: int, *, more_than: int) -> Iterator[Reason]:
    # Say that an exchange finds mud sooner only if it draws more cards than the alternative move.
    if draws <= max(1, more_than):
        return
    muds, unseen = facts.unseen[Card.MUD], facts.unseen.total()
    discarded = facts.view.discard_pile.count(Card.MUD)
    reshuffles = draws > facts.view.draw_pile and discarded > 1
    if facts.clean(facts.seat) == 1 and (muds or reshuffles):
        yield facts.reason(Kind.DIG_TO_WIN, count=draws)
    elif muds > 1 and muds >= FAIR_SHARE_OF_MUD * unseen:
        yield facts.reason(Kind.DIG_FOR_MUD, count=draws, second_count=muds)
    elif reshuffles:
        yield facts.reason(Kind.DIG_IN_DISCARDS, count=discarded)
