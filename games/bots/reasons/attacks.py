from collections.abc import Iterator

from games.bots.reasons.facts import Facts, play_of
from games.bots.reasons.reason import Kind, Reason
from games.rules import Card, Move, Play


def for_wash(facts: Facts, play: Play, made: Move | None) -> Iterator[Reason]:
    rival, pig = facts.target(play)
    also_stopped = facts.stopped_by(made)
    if rival in facts.threats and rival not in also_stopped:
        yield from _for_stopping(facts, rival, made)
    if pig.barn and made and (made == Play(Card.RAIN) or _washes_in_the_open(facts, made)):
        yield facts.reason(Kind.WASH_IN_BARN, rival=rival)
    if also_stopped:
        return
    others = (seat for seat in (facts.seat, *facts.rivals) if seat != rival)
    if all(facts.clean(rival) < facts.clean(seat) for seat in others):
        yield facts.reason(Kind.WASH_LEADER, rival=rival)
    if pig.barn and facts.unseen[Card.DOOR]:
        yield facts.reason(Kind.WASH_BEFORE_DOOR, rival=rival)
    yield facts.reason(Kind.SETBACK, rival=rival)


def _for_stopping(facts: Facts, rival: int, made: Move | None) -> Iterator[Reason]:
    """Yield reasons to wash the pig of this nearly winning opponent, rather than another's."""
    washes = (move for move in facts.view.legal if play_of(Card.WASH, move))
    stoppable = {seat for move in ([made] if made else washes) for seat in facts.stopped_by(move)}
    other = next((seat for seat in facts.threats if seat in stoppable - {rival}), None)
    if other is not None:
        if facts.threats.index(rival) < facts.threats.index(other):
            yield facts.reason(Kind.STOP_SOONER, rival=rival, other=other)
        elif facts.played_no_mud(other) and not facts.played_no_mud(rival):
            yield facts.reason(Kind.STOP_LIKELIER, rival=rival, other=other)
    if other is None or made is None:
        yield facts.reason(Kind.STOP_NEXT if rival == facts.rivals[0] else Kind.STOP, rival=rival)


def _washes_in_the_open(facts: Facts, move: Move) -> bool:
    wash = play_of(Card.WASH, move)
    return wash is not None and not facts.target(wash)[1].barn


def for_rain(facts: Facts, play: Play, made: Move | None) -> Iterator[Reason]:
    stopped = facts.stopped_by(play)
    if len(stopped) > 1:
        yield facts.reason(Kind.RAIN_STOPS_MANY, count=len(stopped))
    elif stopped and stopped != facts.stopped_by(made):
        yield facts.reason(Kind.RAIN_STOPS, rival=stopped[0], count=facts.exposed(*stopped))
    yield from for_what_rain_washes(facts, made)


def for_what_rain_washes(facts: Facts, made: Move | None) -> Iterator[Reason]:
    theirs, own = facts.exposed(*facts.rivals), facts.exposed(facts.seat)
    # A wash card cleans one pig, so rain beats it only with a net gain of two or more pigs.
    if theirs - own > (1 if play_of(Card.WASH, made) else 0):
        if own:
            yield facts.reason(Kind.RAIN_PAYS, count=theirs, second_count=own)
        else:
            yield facts.reason(Kind.RAIN_IS_FREE, count=theirs)


def for_lightning(facts: Facts, play: Play, made: Move | None) -> Iterator[Reason]:
    rival, pig = facts.target(play)
    if rival == facts.seat:
        return
    rains = facts.unseen[Card.RAIN]
    if pig.dirty and Card.RAIN in facts.hand:
        yield facts.reason(Kind.BURN_THEN_RAIN, rival=rival)
    if pig.door and Card.WASH in facts.hand:
        yield facts.reason(Kind.BURN_THEN_WASH, rival=rival)
    if pig.door:
        yield facts.reason(Kind.BURN_DOOR, rival=rival)
    if pig.dirty and rains:
        yield facts.reason(Kind.BURN_FOR_RAIN, rival=rival, count=rains)
    if not pig.dirty and (rains or Card.RAIN in facts.hand):
        yield facts.reason(Kind.BURN_SHELTER, rival=rival)
