from collections.abc import Iterator

from games.bots.reasons.facts import Facts, play_of
from games.bots.reasons.reason import Kind, Reason
from games.rules import Card, Move, Play


def for_mud(facts: Facts, play: Play, made: Move | None) -> Iterator[Reason]:
    _, pig = facts.target(play)
    clean, rains = facts.clean(facts.seat), facts.unseen[Card.RAIN]
    if 1 < clean <= facts.hand.count(Card.MUD):
        yield facts.reason(Kind.MUD_FOR_ALL, count=clean)
    if spared := facts.stopped_by(made):
        # The move played (`made`) stopped an opponent's win. Explain why mud was better anyway.
        if len(spared) == 1 and facts.played_no_mud(spared[0]):
            yield facts.reason(Kind.THREAT_MAY_BE_EMPTY, rival=spared[0])
        if clean == 2:
            yield facts.reason(Kind.ONE_TO_GO)
        return
    if pig.barn and (rains or Card.RAIN in facts.hand):
        yield facts.reason(Kind.MUD_IN_BARN)
    if pig.barn and Card.DOOR in facts.hand and facts.unseen[Card.WASH]:
        yield facts.reason(Kind.MUD_THEN_DOOR)
    if pig.rod and facts.unseen[Card.LIGHTNING]:
        yield facts.reason(Kind.MUD_UNDER_ROD)
    if clean == 2:
        yield facts.reason(Kind.ONE_TO_GO)
    if not pig.barn and not rains and not play_of(Card.MUD, made):
        yield facts.reason(Kind.NO_RAIN_ABOUT)
    if clean > 2:
        yield facts.reason(Kind.PROGRESS, count=clean - 1)


def for_barn(facts: Facts, play: Play, made: Move | None) -> Iterator[Reason]:
    _, pig = facts.target(play)
    rains = facts.unseen[Card.RAIN]
    rain_planned = Card.RAIN in facts.hand and facts.exposed(*facts.rivals)
    if pig.dirty:
        other_barn = play_of(Card.BARN, made)
        if other_barn and (rains or Card.RAIN in facts.hand):
            yield facts.reason(Kind.BARN_FOR_MUDDY)
        if rain_planned:
            yield facts.reason(Kind.BARN_THEN_RAIN)
        if rains:
            yield facts.reason(Kind.RAIN_MAY_COME, count=rains)
        if Card.DOOR in facts.hand and facts.unseen[Card.WASH]:
            yield facts.reason(Kind.BARN_THEN_DOOR)
    elif rains or Card.RAIN in facts.hand:
        if facts.hand.count(Card.MUD) > facts.empty_barns:
            yield facts.reason(Kind.BARN_THEN_MUD)
        if not play_of(Card.BARN, made):
            yield facts.reason(Kind.BARN_FOR_LATER)


def for_door(facts: Facts, play: Play, made: Move | None) -> Iterator[Reason]:
    _, pig = facts.target(play)
    if pig.rod:
        yield facts.reason(Kind.SAFE_FOR_GOOD)
    if washes := facts.unseen[Card.WASH]:
        yield facts.reason(Kind.WASH_MAY_COME, count=washes)


def for_rod(facts: Facts, play: Play, made: Move | None) -> Iterator[Reason]:
    _, pig = facts.target(play)
    if pig.door:
        yield facts.reason(Kind.SAFE_FOR_GOOD)
    if bolts := facts.unseen[Card.LIGHTNING]:
        yield facts.reason(Kind.LIGHTNING_MAY_COME, count=bolts)
