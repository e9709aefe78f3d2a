"""Explains moves in the "pretty" ruleset, by how many more cards each player needs to win."""

from collections import Counter
from collections.abc import Iterator

from games.bots.reasons import attacks, faults, own_pigs
from games.bots.reasons.facts import Facts, play_of
from games.bots.reasons.reason import Kind, Reason
from games.bots.sight import wins_this_turn
from games.rules import HAND_SIZE, PRETTY, Card, Exchange, Look, Move, Play, View
from games.rules.legal import legal_moves, outcome, without

_WINS = {Card.MUD: Kind.WINS, Card.BEAUTY: Kind.BEAUTY_WINS, Card.DASH: Kind.DASH_WINS}
# These cards reuse the classic game's explanations, unless the target pig is pretty.
_SHELTERS = {
    Card.BARN: own_pigs.for_barn,
    Card.DOOR: own_pigs.for_door,
    Card.ROD: own_pigs.for_rod,
    Card.LIGHTNING: attacks.for_lightning,
}


def reason_for(facts: Facts, better: Move, made: Move | None) -> Reason | None:
    if win := _win(facts, better):
        return win
    merits = list(_merits(facts, better, made))
    if made is None:
        return next(iter(merits), None)
    if (winner := facts.view.winner_after(made)) is not None and winner != facts.seat:
        return facts.reason(Kind.HANDS_OVER_THE_WIN, rival=winner)
    # Drop reasons that apply to both moves, since they do not explain why one is better.
    shared = {reason.kind for reason in _merits(facts, made, better)}
    merits = [reason for reason in merits if reason.kind not in shared]
    specific = [reason for reason in merits if reason.is_specific]
    harms = _harms(facts, made, better)
    ranked = [*specific, *harms] if facts.stopped_by(better) else [*harms, *specific]
    return next(iter([*ranked, *merits]), None)


def _win(facts: Facts, move: Move) -> Reason | None:
    if facts.view.winner_after(move) == facts.seat:
        return facts.reason(_WINS[move.cards[0]])
    if wins_this_turn(move, facts.view):
        return facts.reason(Kind.BIRD_WINS if play_of(Card.BIRD, move) else Kind.NEXT_CARD_WINS)
    return None


def _merits(facts: Facts, move: Move, instead_of: Move | None) -> Iterator[Reason]:
    """Yield the reasons in favour of the move, most convincing first."""
    if isinstance(move, Exchange):
        yield from _for_exchange(facts, move, instead_of)
        return
    stopped = facts.stopped_by(move)
    if len(stopped) > 1:
        yield facts.reason(Kind.STOP_MANY, count=len(stopped))
    elif stopped:
        yield facts.reason(Kind.STOP_ONE_CARD, rival=stopped[0])
    left = facts.to_go(facts.seat, after=move)
    is_nearer = left < facts.to_go(facts.seat)
    if is_nearer and left == 1:
        yield facts.reason(
            Kind.LAST_CARD_IN_HAND if _holds_the_last_card(facts, move) else Kind.ONE_CARD_TO_GO
        )
    yield from _for_the_card(facts, move, instead_of)
    if is_nearer and left > 1:
        yield facts.reason(Kind.NEARER, count=left)
    ways, then = (
        PRETTY.to_go(pigs[facts.seat]) for pigs in (facts.view.pigs, facts.view.pigs_after(move))
    )
    for way, count in then.items():
        if not is_nearer and 1 < count < ways.get(way, 0):
            yield facts.reason(Kind.OTHER_WAY_NEARER, count=count)
    for rival in facts.rivals:
        if (needed := facts.to_go(rival, after=move)) > facts.to_go(rival):
            yield facts.reason(Kind.FURTHER, rival=rival, count=needed)


def _for_the_card(facts: Facts, play: Play, made: Move | None) -> Iterator[Reason]:
    if play.card is Card.BIRD:
        yield from _for_the_bird(facts, play, made)
        return
    if play.card is Card.RAIN:
        yield from attacks.for_what_rain_washes(facts, made)
        return
    owner, pig = facts.target(play)
    own = owner == facts.seat
    if (beauty := play_of(Card.BEAUTY, made)) and not pig.dirty:
        whose, other_pig = facts.target(beauty)
        if play.card is Card.MUD and whose == facts.seat and not other_pig.dirty:
            yield facts.reason(Kind.MUD_BEFORE_BEAUTY)
        if play.card is Card.BEAUTY and not own and whose == owner and other_pig.dirty:
            yield facts.reason(Kind.BEAUTY_ON_CLEAN, rival=owner)
    match play.card:
        case Card.MUD if pig.barn and facts.unseen[Card.RAIN]:
            yield facts.reason(Kind.MUD_IN_BARN)
        case Card.WASH if pig.barn and facts.unseen[Card.DOOR]:
            yield facts.reason(Kind.WASH_BEFORE_DOOR, rival=owner)
        case Card.BEAUTY if own and pig.dirty:
            yield facts.reason(Kind.EITHER_WAY)
        case Card.BEAUTY if not own and not any(each.pretty for each in facts.view.pigs[owner]):
            yield facts.reason(Kind.BEAUTY_BLOCKS, rival=owner)
        case Card.DASH if own and pig.dirty:
            yield facts.reason(Kind.DASH_UNCOVERS_MUD)
        case Card.DOOR if not pig.rod and facts.unseen[Card.BEAUTY]:
            yield facts.reason(Kind.DOOR_STOPS_BEAUTY)
    if play.card in _SHELTERS and pig.look is not Look.PRETTY:
        yield from _SHELTERS[play.card](facts, play, made)


def _for_the_bird(facts: Facts, bird: Play, made: Move | None) -> Iterator[Reason]:
    then = facts.view.going_on_after(bird)
    if then and _can_gain_twice(then):
        yield facts.reason(Kind.BIRD_PLAYS_BOTH)
    if then and made and len(made.cards) < HAND_SIZE:
        yield facts.reason(Kind.BIRD_DRAWS_MORE, count=len(made.cards))
    yield facts.reason(Kind.BIRD_RENEWS_HAND)


def _for_exchange(facts: Facts, exchange: Exchange, made: Move | None) -> Iterator[Reason]:
    draws = len(exchange.cards)
    # The number of cards that the alternative move, `made`, draws. A bird card draws a full hand.
    otherwise = HAND_SIZE if play_of(Card.BIRD, made) else len(made.cards) if made else 1
    wanted = _cards_that_bring_a_win_nearer(facts)
    unseen = sum(facts.unseen[card] for card in wanted)
    if draws > otherwise and unseen > 1 and wanted.isdisjoint(exchange.cards):
        if facts.to_go(facts.seat) == 1:
            yield facts.reason(Kind.DIG_FOR_LAST_CARD, count=draws)
        else:
            yield facts.reason(Kind.DIG_FOR_PROGRESS, count=draws, second_count=unseen)
    if facts.playable.isdisjoint(exchange.cards) and not isinstance(made, Exchange):
        yield facts.reason(Kind.DEAD_CARDS, count=draws)
    if Card.BIRD not in exchange.cards and not any(
        play.card in exchange.cards for play in _gains(facts)
    ):
        yield facts.reason(Kind.NOTHING_TO_GAIN)


def _harms(facts: Facts, made: Move, better: Move) -> Iterator[Reason]:
    if isinstance(made, Exchange):
        wasted = Counter(made.cards) - Counter(better.cards if isinstance(better, Exchange) else ())
        if any(play.card in wasted and play.seat == facts.seat for play in _gains(facts)):
            yield facts.reason(Kind.GOOD_CARD_WASTED)
        return
    yield from faults.harms(facts, made, better)
    for rival in facts.rivals:
        if facts.to_go(rival, after=made) < min(
            facts.to_go(rival), facts.to_go(rival, after=better)
        ):
            yield facts.reason(Kind.HELPS_A_RIVAL, rival=rival)
    now, left = facts.to_go(facts.seat), facts.to_go(facts.seat, after=made)
    if left > max(now, facts.to_go(facts.seat, after=better)):
        yield facts.reason(Kind.HURTS_OWN_ROW)
    looks = {pig.look for pig in facts.view.pigs_after(made)[facts.seat]}
    changed_own_look = made.seat == facts.seat and made.card in _WINS
    if changed_own_look and left >= now and {Look.DIRTY, Look.PRETTY} <= looks:
        yield facts.reason(Kind.MIXES_THE_WAYS)


def _holds_the_last_card(facts: Facts, play: Play) -> bool:
    pigs, ruleset = facts.view.pigs_after(play), facts.view.ruleset
    moves = legal_moves(pigs, facts.seat, without(facts.hand, play.cards), ruleset)
    return any(
        ruleset.winner(outcome(pigs, facts.seat, move, ruleset)[0]) == facts.seat for move in moves
    )


def _cards_that_bring_a_win_nearer(facts: Facts) -> set[Card]:
    plays = legal_moves(facts.view.pigs, facts.seat, tuple(_WINS), PRETTY)
    now = facts.to_go(facts.seat)
    return {play.cards[0] for play in plays if facts.to_go(facts.seat, after=play) < now}


def _gains(facts: Facts) -> Iterator[Play]:
    for move in facts.view.legal:
        if isinstance(move, Play) and (
            facts.to_go(facts.seat, after=move) < facts.to_go(facts.seat)
            or any(facts.to_go(rival, after=move) > facts.to_go(rival) for rival in facts.rivals)
        ):
            yield move


def _can_gain_twice(view: View) -> bool:
    following = (view.going_on_after(play) for play in _gains(Facts(view)))
    return any(then and any(_gains(Facts(then))) for then in following)
