"""Sentences for a review, simple enough for a ten-year-old. The reader's seat is called "you"."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from games.bots.review import Cause, LuckBand, SeatScore, SkillBand, TurningPoint
from games.rules import Card, Exchange, Turn
from games.table import words
from khouki_site.common.persian import local_digits
from khouki_site.common.template_tags import bdi

_SKILL = {
    SkillBand.UNKNOWN: _("The game was too short to tell how {name} played."),
    SkillBand.LEARNING: _("{name} could have found better moves."),
    SkillBand.FAIR: _("{name} played all right."),
    SkillBand.GOOD: _("{name} played well."),
    SkillBand.EXCELLENT: _("{name} played brilliantly."),
}
_YOUR_SKILL = {
    SkillBand.UNKNOWN: _("The game was too short to tell how you played."),
    SkillBand.LEARNING: _("You could have found better moves."),
    SkillBand.FAIR: _("You played all right."),
    SkillBand.GOOD: _("You played well."),
    SkillBand.EXCELLENT: _("You played brilliantly."),
}
_LUCK = {
    LuckBand.VERY_UNLUCKY: _("Their cards were really unlucky."),
    LuckBand.UNLUCKY: _("Their cards were a bit unlucky."),
    LuckBand.EVEN: _("Their cards were neither lucky nor unlucky."),
    LuckBand.LUCKY: _("Their cards were a bit lucky."),
    LuckBand.VERY_LUCKY: _("Their cards were really lucky!"),
}
_YOUR_LUCK = {
    LuckBand.VERY_UNLUCKY: _("Your cards were really unlucky."),
    LuckBand.UNLUCKY: _("Your cards were a bit unlucky."),
    LuckBand.EVEN: _("Your cards were neither lucky nor unlucky."),
    LuckBand.LUCKY: _("Your cards were a bit lucky."),
    LuckBand.VERY_LUCKY: _("Your cards were really lucky!"),
}
_YOUR_PLAYS = {
    Card.MUD: _("You rolled a pig in the mud."),
    Card.RAIN: _("You made it rain."),
    Card.BARN: _("You built a barn."),
    Card.WASH: _("You washed {owner}'s pig."),
    Card.DOOR: _("You boarded up a barn."),
    Card.LIGHTNING: _("You burned down {owner}'s barn."),
    Card.ROD: _("You put up a lightning rod."),
    Card.BEAUTY: _("You made {owner}'s pig pretty."),
    Card.DASH: _("You took the beauty off {owner}'s pig."),
    Card.BIRD: _("You let a lucky bird fly."),
}
_YOUR_PLAYS_ON_YOU = {
    Card.LIGHTNING: _("You burned down your own barn."),
    Card.BEAUTY: _("You made your own pig pretty."),
    Card.DASH: _("You took the beauty off your own pig."),
}
_PLAYS_ON_YOU = {
    Card.WASH: _("{name} washed your pig."),
    Card.LIGHTNING: _("{name} burned down your barn."),
    Card.BEAUTY: _("{name} made your pig pretty."),
    Card.DASH: _("{name} took the beauty off your pig."),
}
# These sentences quote no percentage. Turning points are estimated from all hands, so their figures
# could contradict those listed for each possible move, which use only the mover's hand.
_TURNS = {
    (Cause.MOVE, True): _("That turned the game {name}'s way."),
    (Cause.MOVE, False): _("That turned the game against {name}."),
    (Cause.DRAW, True): _("The card drawn after it turned the game {name}'s way."),
    (Cause.DRAW, False): _("The card drawn after it turned the game against {name}."),
}
_YOUR_TURNS = {
    (Cause.MOVE, True): _("That turned the game your way."),
    (Cause.MOVE, False): _("That turned the game against you."),
    (Cause.DRAW, True): _("The card drawn after it turned the game your way."),
    (Cause.DRAW, False): _("The card drawn after it turned the game against you."),
}


def percent(whole: int) -> str:
    return gettext("{number}%").format(number=local_digits(whole))


def percents(chances: Sequence[float]) -> list[str]:
    """Whole percents that add up to 100: the largest remainders are rounded up."""
    shares = [int(chance * 100) for chance in chances]
    by_remainder = sorted(range(len(shares)), key=lambda seat: shares[seat] - chances[seat] * 100)
    for seat in by_remainder[: 100 - sum(shares)]:
        shares[seat] += 1
    return [percent(share) for share in shares]


def luck_out_of_five(score: SeatScore) -> int:
    """Luck as a rating from 1 to 5. The raw value, a sum over all draws, can exceed 100%."""
    return list(LuckBand).index(score.luck_band) + 1


@dataclass(frozen=True)
class Narrator:
    """Builds sentences about a match, using "you" for the reader's own seat."""

    names: Sequence[str]
    you: int | None = None

    def score(self, seat: int, score: SeatScore) -> SafeString:
        skill, luck = (_YOUR_SKILL, _YOUR_LUCK) if seat == self.you else (_SKILL, _LUCK)
        played = format_html(str(skill[score.skill_band]), name=bdi(self.names[seat]))
        return format_html("{} {}", played, luck[score.luck_band])

    def move(self, turn: Turn) -> SafeString:
        seat, move = turn
        if isinstance(move, Exchange):
            if seat == self.you:
                cards = words.card_list(move.cards)
                return format_html(gettext("You exchanged: {cards}."), cards=cards)
        elif seat == self.you:
            if move.card in _YOUR_PLAYS_ON_YOU and move.seat == seat:
                return format_html("{}", _YOUR_PLAYS_ON_YOU[move.card])
            return format_html(str(_YOUR_PLAYS[move.card]), owner=bdi(self.names[move.seat or 0]))
        elif move.card in _PLAYS_ON_YOU and move.seat == self.you:
            return format_html(str(_PLAYS_ON_YOU[move.card]), name=bdi(self.names[seat]))
        return words.sentence(turn, self.names, get_language())

    def turning_point(self, point: TurningPoint) -> SafeString:
        sentences = _YOUR_TURNS if point.seat == self.you else _TURNS
        sentence = sentences[point.cause, point.swing > 0]
        return format_html(str(sentence), name=bdi(self.names[point.seat]))
