"""A review in words that a ten-year-old understands."""

from collections.abc import Sequence

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.bots.review import Cause, LuckBand, SeatScore, SkillBand, TurningPoint
from games.rules import Card, Exchange, Move
from games.table.words import CARD_NAMES
from khouki_site.common.persian import local_digits
from khouki_site.common.template_tags import bdi

_SKILL = {
    SkillBand.UNKNOWN: _("{name} made too few moves to tell."),
    SkillBand.LEARNING: _("{name} could have found better moves."),
    SkillBand.FAIR: _("{name} played all right."),
    SkillBand.GOOD: _("{name} played well."),
    SkillBand.EXCELLENT: _("{name} played brilliantly."),
}
_LUCK = {
    LuckBand.VERY_UNLUCKY: _("Their cards were really unlucky."),
    LuckBand.UNLUCKY: _("Their cards were a bit unlucky."),
    LuckBand.EVEN: _("Their cards were neither lucky nor unlucky."),
    LuckBand.LUCKY: _("Their cards were a bit lucky."),
    LuckBand.VERY_LUCKY: _("Their cards were really lucky!"),
}
_BETTER = {
    Card.MUD: _("It would have been better to roll pig {pig} in the mud."),
    Card.RAIN: _("It would have been better to make it rain."),
    Card.BARN: _("It would have been better to build a barn for pig {pig}."),
    Card.WASH: _("It would have been better to wash {owner}'s pig {pig}."),
    Card.DOOR: _("It would have been better to board up the barn of pig {pig}."),
    Card.LIGHTNING: _("It would have been better to burn down the barn of {owner}'s pig {pig}."),
    Card.ROD: _("It would have been better to put a rod on the barn of pig {pig}."),
}
_TURNS = {
    (Cause.MOVE, True): _("This move took {name}'s chance from {before} up to {after}."),
    (Cause.MOVE, False): _("This move took {name}'s chance from {before} down to {after}."),
    (Cause.DRAW, True): _("The draw after it took {name}'s chance from {before} up to {after}."),
    (Cause.DRAW, False): _("The draw after it took {name}'s chance from {before} down to {after}."),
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


def cost(chance: float) -> str:
    if (whole := round(chance * 100)) == 0:
        return gettext("It cost only a little of the chance to win.")
    return gettext("It gave {cost} less chance to win than the best move.").format(
        cost=percent(whole)
    )


def how_they_did(name: str, score: SeatScore) -> SafeString:
    played = format_html(str(_SKILL[score.skill_band]), name=bdi(name))
    return format_html("{} {}", played, _LUCK[score.luck_band])


def better_move(move: Move, names: Sequence[str]) -> SafeString:
    if isinstance(move, Exchange):
        cards = gettext(", ").join(str(CARD_NAMES[card]) for card in move.cards)
        return format_html(gettext("It would have been better to exchange: {cards}."), cards=cards)
    owner, pig = move.target or (0, 0)
    return format_html(str(_BETTER[move.card]), owner=bdi(names[owner]), pig=local_digits(pig + 1))


def turning_point(
    point: TurningPoint, chances: Sequence[Sequence[float]], names: Sequence[str]
) -> SafeString:
    return format_html(
        str(_TURNS[point.cause, point.swing > 0]),
        name=bdi(names[point.seat]),
        before=percents(chances[point.number - 1])[point.seat],
        after=percents(chances[point.number])[point.seat],
    )
