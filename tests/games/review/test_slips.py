"""The kinds of mistake. Each sentence is checked by playing both moves under the rules."""

from collections import Counter
from random import Random

import pytest

from games.bots import Level
from games.bots.arena import play_record
from games.bots.review.analysis import review_record
from games.review.slips import Slip, slip_of
from games.rules import CLASSIC, PRETTY, Card, Exchange, Pig, Play
from tests.games.bots.scenes import duel, on_turn

MUDDY, IN_A_BARN, PRETTY_PIG = Pig(dirty=True), Pig(barn=True), Pig(pretty=True)
HAND = (Card.MUD, Card.RAIN, Card.BARN)
MUD, RAIN, BARN = Play(Card.MUD, 0, 2), Play(Card.RAIN), Play(Card.BARN, 0, 0)
ONE, ALL = Exchange((Card.BARN,)), Exchange(HAND)


def easy_mistakes(ruleset):
    found = []
    for seed in range(24):
        rivals = [Level.NORMAL] * (1 + seed % 3)
        record = play_record([Level.EASY, *rivals], Random(seed), ruleset)
        games = list(record.games())
        mistakes = (one for one in review_record(record).mistakes if one.seat == 0)
        found += [(games[one.number - 1], one.move, one.better) for one in mistakes]
    return found


def needs(game, seat):
    return min(game.ruleset.to_go(game.pigs[seat]).values())


def can_win(game):
    """Whether seat 0 has won, or can before its turn passes."""
    return game.winner == 0 or (
        game.turn == 0 and any(can_win(game.after(move)) for move in game.legal_moves)
    )


def is_true(slip, game, made, better):
    did, could, rivals = game.after(made), game.after(better), range(1, len(game.pigs))

    def set_back(then, seat):
        barns, left = (sum(pig.barn for pig in one.pigs[seat]) for one in (game, then))
        return needs(then, seat) > needs(game, seat) or left < barns

    def stopped(then):
        return any(needs(game, rival) == 1 < needs(then, rival) for rival in rivals)

    return {
        Slip.MISSED_WIN: can_win(could) and not can_win(did),
        Slip.HELPED_RIVAL: any(needs(did, rival) < needs(game, rival) for rival in rivals),
        Slip.IGNORED_THREAT: stopped(could) and not stopped(did),
        Slip.HURT_OWN_PIGS: set_back(did, 0),
        Slip.MUD_IN_THE_OPEN: MUDDY in did.pigs[0]
        and (Card.BARN in game.hands[0] or any(pig.barn and not pig.dirty for pig in did.pigs[0])),
        Slip.STOOD_STILL: needs(could, 0) < needs(game, 0) <= needs(did, 0),
        Slip.SPARED_RIVAL: any(set_back(could, rival) for rival in rivals)
        and not any(needs(did, rival) > needs(game, rival) for rival in rivals),
        Slip.KEPT_CARDS: better == Play(Card.BIRD)
        or (isinstance(better, Exchange) and bool(Counter(better.cards) - Counter(made.cards))),
    }[slip]


@pytest.mark.parametrize("ruleset", [CLASSIC, PRETTY], ids=["classic", "pretty"])
def test_most_of_the_easy_bots_mistakes_have_a_kind_whose_sentence_is_true(ruleset):
    slips = Counter()
    for game, made, better in easy_mistakes(ruleset):
        slip = slip_of(on_turn(game), made, better)
        assert slip is None or is_true(slip, game, made, better), (slip, game, made, better)
        slips[slip] += 1
    assert slips.total() > 40
    assert slips[None] < 0.15 * slips.total()
    assert len(slips) > 4


@pytest.mark.parametrize(
    ("slip", "game", "made", "better"),
    [
        (Slip.MISSED_WIN, duel(mine=[MUDDY] * 4, hand=HAND), BARN, Play(Card.MUD, 0, 4)),
        (
            Slip.HELPED_RIVAL,
            duel(theirs=[PRETTY_PIG], hand=[Card.BEAUTY] * 3, ruleset=PRETTY),
            Play(Card.BEAUTY, 1, 1),
            Play(Card.BEAUTY, 0, 0),
        ),
        (Slip.IGNORED_THREAT, duel(theirs=[MUDDY] * 4, hand=HAND), MUD, RAIN),
        (Slip.HURT_OWN_PIGS, duel(mine=[MUDDY], hand=HAND), RAIN, MUD),
        (
            Slip.HURT_OWN_PIGS,
            duel(mine=[IN_A_BARN], hand=[Card.LIGHTNING, Card.MUD, Card.MUD]),
            Play(Card.LIGHTNING, 0, 0),
            MUD,
        ),
        (Slip.MUD_IN_THE_OPEN, duel(mine=[MUDDY], hand=HAND), MUD, BARN),
        (Slip.MUD_IN_THE_OPEN, duel(mine=[IN_A_BARN], hand=HAND), MUD, Play(Card.MUD, 0, 0)),
        (Slip.STOOD_STILL, duel(hand=HAND), ONE, MUD),
        (Slip.SPARED_RIVAL, duel(theirs=[MUDDY] * 2, hand=HAND), MUD, RAIN),
        (Slip.KEPT_CARDS, duel(hand=HAND), ONE, ALL),
    ],
)
def test_each_kind_is_told_from_the_others(slip, game, made, better):
    assert slip_of(on_turn(game), made, better) is slip
    assert is_true(slip, game, made, better)


def test_exchanging_too_many_cards_is_not_called_keeping_them():
    assert slip_of(on_turn(duel(hand=HAND)), ALL, ONE) is None


def test_a_bird_does_not_ignore_a_threat_that_can_still_be_stopped_in_the_same_turn():
    game = duel(theirs=[MUDDY] * 2, hand=[Card.BIRD, Card.RAIN, Card.BARN], ruleset=PRETTY)
    assert slip_of(on_turn(game), BARN, RAIN) is Slip.IGNORED_THREAT
    assert slip_of(on_turn(game), Play(Card.BIRD), RAIN) is None
