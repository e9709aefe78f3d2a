"""What each sentence of games.table.reasons states about a classic game.

It is worked out from the whole game, hidden cards included, and without games.bots.
"""

from dataclasses import dataclass

from games.bots.reasons import Kind, Reason
from games.rules import Card, Exchange, Game, Move, Play
from games.rules.legal import outcome

MUD, RAIN, BARN, WASH = Card.MUD, Card.RAIN, Card.BARN, Card.WASH
DOOR, LIGHTNING, ROD = Card.DOOR, Card.LIGHTNING, Card.ROD


@dataclass
class Case:
    game: Game
    better: Move
    made: Move | None
    said: Reason

    def __post_init__(self):
        self.me, self.seats = self.game.turn, len(self.game.pigs)
        self.hand = self.game.hands[self.me]
        self.others = [seat for seat in range(self.seats) if seat != self.me]
        self.rival, self.other, self.count = self.said.rival, self.said.other, self.said.count

    def pig(self, *moves):
        """The better move's target, after these moves."""
        return self.pigs(*moves)[self.better.seat][self.better.pig]

    def pigs(self, *moves):
        """After the seat has made these moves in a row."""
        pigs = self.game.pigs
        for move in moves:
            pigs, _ = outcome(pigs, self.me, move, self.game.ruleset)
        return pigs

    def needs(self, seat, *moves):
        return sum(not pig.dirty for pig in self.pigs(*moves)[seat])

    def rain_takes(self, *seats):
        return sum(self.needs(seat, Play(RAIN)) - self.needs(seat) for seat in seats)

    def unseen(self, card):
        hidden = [self.game.draw_pile, *(self.game.hands[seat] for seat in self.others)]
        return sum(cards.count(card) for cards in hidden)

    def waits(self, seat):
        return (seat - self.me) % self.seats

    def then(self, card):
        """The target after the better move and then this card, which must be in the hand."""
        assert card in self.hand
        return self.pig(
            self.better, Play(card, *self.better.target) if card.needs_target else Play(card)
        )

    def stops(self, seat):
        return seat != self.me and self.needs(seat) == 1 < self.needs(seat, self.better)

    def may_have_no_mud(self, seat):
        *_, last = (move for mover, move in self.game.history if mover == seat)
        other_cards = sum(self.unseen(card) for card in Card if card is not MUD)
        return MUD not in last.cards and other_cards >= len(self.game.hands[seat])

    def counts_unseen(self, card):
        return self.count == self.unseen(card) > 0

    def keeps(self, card):
        return self.hand.count(card) > self.better.cards.count(card)

    def digs(self):
        return MUD not in self.hand and self.count == len(self.better.cards) > 1

    def reshuffles(self):
        return self.game.after(self.better).reshuffles > self.game.reshuffles

    def fits_a_pig(self, card):
        return any(is_play(move, card) for move in self.game.legal_moves)


def is_play(move, card):
    return isinstance(move, Play) and move.card is card


def _two_threats(c):
    return c.stops(c.rival) and c.needs(c.other) == 1 and c.other not in (c.rival, c.me)


# By the card that the better move must play.
_FOR_PLAYS = {
    MUD: {
        Kind.WINS: lambda c: c.game.after(c.better).winner == c.me,
        Kind.MUD_FOR_ALL: lambda c: 1 < c.count == c.needs(c.me) <= c.hand.count(MUD),
        Kind.MUD_THEN_DOOR: lambda c: c.then(DOOR).door and c.unseen(WASH),
        Kind.MUD_IN_BARN: lambda c: c.pig().barn and c.pig(c.better, Play(RAIN)).dirty,
        Kind.MUD_UNDER_ROD: lambda c: c.pig().barn and c.pig().rod,
        Kind.ONE_TO_GO: lambda c: c.needs(c.me, c.better) == 1,
        Kind.NO_RAIN_ABOUT: lambda c: not c.unseen(RAIN) and not c.pig().barn,
        Kind.THREAT_MAY_BE_EMPTY: lambda c: c.needs(c.rival) == 1 and c.may_have_no_mud(c.rival),
        Kind.PROGRESS: lambda c: c.count == c.needs(c.me, c.better) > 1,
    },
    WASH: {
        Kind.STOP_NEXT: lambda c: c.stops(c.rival) and c.waits(c.rival) == 1,
        Kind.STOP: lambda c: c.stops(c.rival),
        Kind.STOP_SOONER: lambda c: _two_threats(c) and c.waits(c.rival) < c.waits(c.other),
        Kind.STOP_LIKELIER: lambda c: _two_threats(c) and c.may_have_no_mud(c.other),
        Kind.WASH_IN_BARN: lambda c: c.pig().barn and c.pig(Play(RAIN)).dirty,
        Kind.WASH_BEFORE_DOOR: lambda c: c.pig().barn and not c.pig().door and c.unseen(DOOR),
        Kind.WASH_LEADER: lambda c: all(
            c.needs(seat) > c.needs(c.rival) for seat in range(c.seats) if seat != c.rival
        ),
        Kind.SETBACK: lambda c: c.needs(c.rival, c.better) == c.needs(c.rival) + 1,
    },
    RAIN: {
        Kind.RAIN_STOPS_MANY: lambda c: c.count == sum(map(c.stops, c.others)) > 1,
        Kind.RAIN_STOPS: lambda c: c.stops(c.rival) and c.count == c.rain_takes(c.rival),
        Kind.RAIN_IS_FREE: lambda c: c.rain_takes(c.me) == 0 < c.count == c.rain_takes(*c.others),
        Kind.RAIN_PAYS: lambda c: (
            0 < c.said.second_count == c.rain_takes(c.me) < c.count == c.rain_takes(*c.others)
        ),
    },
    BARN: {
        Kind.BARN_FOR_MUDDY: lambda c: (
            c.pig().dirty and is_play(c.made, BARN) and not c.pigs()[c.me][c.made.pig].dirty
        ),
        Kind.BARN_THEN_RAIN: lambda c: c.then(RAIN).dirty,
        Kind.RAIN_MAY_COME: lambda c: c.pig().dirty and c.counts_unseen(RAIN),
        Kind.BARN_THEN_DOOR: lambda c: c.pig().dirty and c.then(DOOR).door,
        Kind.BARN_THEN_MUD: lambda c: c.then(MUD).dirty and (c.unseen(RAIN) or RAIN in c.hand),
        Kind.BARN_FOR_LATER: lambda c: not c.pig().dirty,
    },
    DOOR: {
        Kind.SAFE_FOR_GOOD: lambda c: c.pig(c.better).traits == ["dirty", "barn", "door", "rod"],
        Kind.WASH_MAY_COME: lambda c: c.pig().dirty and c.counts_unseen(WASH),
    },
    ROD: {
        Kind.SAFE_FOR_GOOD: lambda c: c.pig(c.better).traits == ["dirty", "barn", "door", "rod"],
        Kind.LIGHTNING_MAY_COME: lambda c: c.pig().barn and c.counts_unseen(LIGHTNING),
    },
    LIGHTNING: {
        Kind.BURN_THEN_RAIN: lambda c: c.pig().dirty and not c.then(RAIN).dirty,
        Kind.BURN_THEN_WASH: lambda c: c.pig().door and not c.then(WASH).dirty,
        Kind.BURN_DOOR: lambda c: c.pig().door and c.pig(c.better).traits == ["dirty"],
        Kind.BURN_FOR_RAIN: lambda c: c.pig(c.better).traits == ["dirty"] and c.counts_unseen(RAIN),
        Kind.BURN_SHELTER: lambda c: c.pig().barn and not c.pig(c.better).barn,
    },
}
_FOR_EXCHANGES = {
    Kind.DIG_TO_WIN: lambda c: (
        c.digs()
        and c.needs(c.me) == 1
        and (c.unseen(MUD) or (c.reshuffles() and MUD in c.game.discard_pile))
    ),
    Kind.DIG_FOR_MUD: lambda c: c.digs() and c.said.second_count == c.unseen(MUD) > 1,
    Kind.DIG_IN_DISCARDS: lambda c: (
        MUD not in c.hand and c.reshuffles() and c.count == c.game.discard_pile.count(MUD) > 1
    ),
    Kind.HOLD_MUD: lambda c: (
        c.keeps(MUD)
        and c.counts_unseen(RAIN)
        and all(pig.dirty for pig in c.pigs()[c.me] if pig.barn)
    ),
    Kind.HOLD_RAIN: lambda c: c.keeps(RAIN) and not c.rain_takes(c.me),
    Kind.DEAD_CARDS: lambda c: (
        c.count == len(c.better.cards) and not any(map(c.fits_a_pig, c.better.cards))
    ),
}
_AGAINST_THE_MOVE_MADE = {
    Kind.RAIN_HURTS: lambda c: (
        is_play(c.made, RAIN)
        and 0 < c.count == c.rain_takes(c.me) >= max(map(c.rain_takes, c.others))
    ),
    Kind.RAIN_WASTED: lambda c: is_play(c.made, RAIN) and c.pigs(c.made) == c.pigs(),
    Kind.OWN_BARN: lambda c: is_play(c.made, LIGHTNING) and c.made.seat == c.me,
    Kind.MUD_WASTED: lambda c: isinstance(c.made, Exchange) and MUD in c.made.cards,
    Kind.DOOR_CAN_WAIT: lambda c: is_play(c.made, DOOR) and not c.unseen(WASH),
    Kind.ROD_CAN_WAIT: lambda c: is_play(c.made, ROD) and not c.unseen(LIGHTNING),
}
CLASSIC_KINDS = {
    kind
    for claims in (*_FOR_PLAYS.values(), _FOR_EXCHANGES, _AGAINST_THE_MOVE_MADE)
    for kind in claims
}


def is_true(case):
    """Raises KeyError for a sentence that is about another card than the move's."""
    better = case.better
    claims = _FOR_EXCHANGES if isinstance(better, Exchange) else _FOR_PLAYS[better.card]
    aimed_at_a_rival = is_play(better, WASH) or is_play(better, LIGHTNING)
    return (
        case.said.seat == case.me != case.rival
        and (not aimed_at_a_rival or case.rival in (None, better.seat))
        and bool((claims | _AGAINST_THE_MOVE_MADE)[case.said.kind](case))
    )
