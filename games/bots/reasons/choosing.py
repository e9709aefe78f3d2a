from collections.abc import Callable, Iterator

from games.bots.reasons import attacks, exchanges, faults, own_pigs, pretty
from games.bots.reasons.facts import Facts, play_of
from games.bots.reasons.reason import Kind, Reason
from games.bots.sight import on_first_like_pig
from games.rules import PRETTY, Card, Exchange, Move, Play, View

# Each function yields the reasons in favour of playing its card, most convincing first.
_FOR_PLAYS: dict[Card, Callable[[Facts, Play, Move | None], Iterator[Reason]]] = {
    Card.MUD: own_pigs.for_mud,
    Card.RAIN: attacks.for_rain,
    Card.BARN: own_pigs.for_barn,
    Card.WASH: attacks.for_wash,
    Card.DOOR: own_pigs.for_door,
    Card.LIGHTNING: attacks.for_lightning,
    Card.ROD: own_pigs.for_rod,
}


def reason_for(view: View, better: Move, made: Move | None = None) -> Reason | None:
    """Explain why `better` is good, or why it beats `made`. Return None if no reason applies.

    Both moves must be legal. The caller must already have established that `better` is good.
    """
    facts = Facts(view)
    if made and on_first_like_pig(made, view) == on_first_like_pig(better, view):
        made = None
    if view.ruleset == PRETTY:
        return pretty.reason_for(facts, better, made)
    if play_of(Card.MUD, better) and facts.clean(facts.seat) == 1:
        return facts.reason(Kind.WINS)
    merits = list(_merits(facts, better, made))
    if made is None:
        return next(iter(merits), None)
    # Drop reasons that apply to both moves, since they do not explain why one is better.
    shared = {reason.kind for reason in _merits(facts, made, better)}
    merits = [reason for reason in merits if reason.kind not in shared]
    specific = [reason for reason in merits if reason.is_specific]
    harms = list(faults.harms(facts, made, better))
    # Prefer saying what was wrong with the move played to praising the better move, unless the
    # better move stops an opponent's win, or is a barn where the player chose rain.
    urgent = facts.stopped_by(better) or (play_of(Card.BARN, better) and play_of(Card.RAIN, made))
    ranked = [*specific, *harms] if urgent else [*harms, *specific]
    return next(iter([*ranked, *faults.wastes(facts, made, better), *merits]), None)


def _merits(facts: Facts, move: Move, instead_of: Move | None) -> Iterator[Reason]:
    if isinstance(move, Exchange):
        return exchanges.for_exchange(facts, move, instead_of)
    return _FOR_PLAYS[move.card](facts, move, instead_of)
