"""What the pretty game's sentences state, checked by playing the moves out."""

from random import Random

from games.bots.reasons import Kind, reason_for
from games.rules import PRETTY, Card, Exchange, Look, Play
from tests.games.bots.scenes import on_turn, open_games


def needs(game, seat):
    return min(PRETTY.to_go(game.pigs[seat]).values())


def can_win_this_turn(game, seat):
    going_on = game.turn == seat and len(game.hands[seat]) < 3
    following = (game.after(move) for move in game.legal_moves if going_on)
    return game.winner == seat or any(can_win_this_turn(then, seat) for then in following)


def holds(said, game, better, made):
    """None for a sentence that the classic game has too."""
    me, rival, after = game.turn, said.rival, game.after(better)
    instead = made and game.after(made)
    pig = after.pigs[better.seat][better.pig] if getattr(better, "target", None) else None
    looks = {each.look for each in after.pigs[me]}
    stopped = [
        s for s in range(len(game.pigs)) if s != me and needs(game, s) == 1 < needs(after, s)
    ]
    claims = {
        Kind.WINS: lambda: after.winner == me and better.card is Card.MUD,
        Kind.BEAUTY_WINS: lambda: after.winner == me and looks == {Look.PRETTY},
        Kind.DASH_WINS: lambda: after.winner == me and looks == {Look.DIRTY},
        Kind.BIRD_WINS: lambda: better == Play(Card.BIRD) and can_win_this_turn(after, me),
        Kind.NEXT_CARD_WINS: lambda: len(after.hands[me]) == 1 and can_win_this_turn(after, me),
        Kind.STOP_ONE_CARD: lambda: stopped == [rival],
        Kind.STOP_MANY: lambda: said.count == len(stopped) > 1,
        Kind.LAST_CARD_IN_HAND: lambda: needs(after, me) == 1,
        Kind.ONE_CARD_TO_GO: lambda: needs(after, me) == 1,
        Kind.NEARER: lambda: 1 < said.count == needs(after, me) < needs(game, me),
        Kind.EITHER_WAY: lambda: better.seat == me and pig.dirty and pig.pretty,
        Kind.BEAUTY_BLOCKS: lambda: better.seat == rival and pig.pretty and after.winner is None,
        Kind.DASH_UNCOVERS_MUD: lambda: better.seat == me and pig.look is Look.DIRTY,
        Kind.FURTHER: lambda: said.count == needs(after, rival) > needs(game, rival),
        Kind.DOOR_STOPS_BEAUTY: lambda: pig.door and pig.look is Look.DIRTY,
        Kind.BIRD_PLAYS_BOTH: lambda: len(after.hands[me]) == 2,
        Kind.DIG_FOR_LAST_CARD: lambda: (
            needs(game, me) == 1 and said.count == len(better.cards) > 1
        ),
        Kind.OTHER_WAY_NEARER: lambda: said.count in PRETTY.to_go(after.pigs[me]).values(),
        Kind.MUD_BEFORE_BEAUTY: lambda: (better.card, made.card) == (Card.MUD, Card.BEAUTY),
        Kind.BEAUTY_ON_CLEAN: lambda: better.seat == rival and pig.pretty and not pig.dirty,
        Kind.BIRD_DRAWS_MORE: lambda: after.turn == me and said.count == len(made.cards) < 3,
        Kind.DIG_FOR_PROGRESS: lambda: said.count == len(better.cards) > 1,
        Kind.HANDS_OVER_THE_WIN: lambda: instead.winner == rival != me,
        Kind.HELPS_A_RIVAL: lambda: needs(instead, rival) < needs(game, rival),
        Kind.HURTS_OWN_ROW: lambda: needs(instead, me) > needs(game, me),
        Kind.MIXES_THE_WAYS: lambda: needs(instead, me) >= needs(game, me),
        Kind.GOOD_CARD_WASTED: lambda: isinstance(made, Exchange),
    }
    return bool(claims[said.kind]()) if said.kind in claims else None


def test_what_a_sentence_states_is_true_of_its_position():
    rng, checked = Random(0), set()
    for game in open_games(2, games=4, ruleset=PRETTY) + open_games(3, games=2, ruleset=PRETTY):
        moves = game.legal_moves
        for better in rng.choices(moves, k=4):
            for made in (None, rng.choice(moves)):
                if said := reason_for(on_turn(game), better, made):
                    verdict = holds(said, game, better, made)
                    assert verdict is not False, (said, game, better, made)
                    checked |= {said.kind} if verdict else set()
    assert len(checked) >= 15
