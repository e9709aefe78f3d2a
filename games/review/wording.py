"""A review in words that a ten-year-old understands."""

from collections.abc import Sequence

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.bots.review import Cause, LuckBand, SeatScore, SkillBand, TurningPoint
from games.rules import Card, Exchange, Move
from games.rules.pigs import Pigs
from games.table.words import CARD_NAMES, pig_state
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
    Card.MUD: _("It would have been better to roll the marked pig ({state}) in the mud."),
    Card.RAIN: _("It would have been better to make it rain."),
    Card.BARN: _("It would have been better to build a barn for the marked pig ({state})."),
    Card.WASH: _("It would have been better to wash {owner}'s marked pig ({state})."),
    Card.DOOR: _("It would have been better to board up the barn of the marked pig ({state})."),
    Card.LIGHTNING: _(
        "It would have been better to burn down the barn of {owner}'s marked pig ({state})."
    ),
    Card.ROD: _("It would have been better to put a rod over the marked pig ({state})."),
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


def cost(lost: float, before: float, after: float) -> str:
    """What a mistake cost, given the player's chance on the graph before and after it.

    The cost is judged on what the player saw, and the graph on every hand. So the number is left
    out where the graph has no room for it.
    """
    if (whole := round(lost * 100)) == 0:
        return gettext("It cost only a little of the chance to win.")
    if lost > min(before, 1 - after):
        return gettext("From the cards that they could see, another move had a better chance.")
    return gettext("It gave {cost} less chance to win than the best move.").format(
        cost=percent(whole)
    )


def luck_out_of_five(score: SeatScore) -> int:
    """Luck itself is a sum over all draws, which can pass 100% and so has no everyday unit."""
    return list(LuckBand).index(score.luck_band) + 1


def how_they_did(name: str, score: SeatScore) -> SafeString:
    played = format_html(str(_SKILL[score.skill_band]), name=bdi(name))
    return format_html("{} {}", played, _LUCK[score.luck_band])


def better_move(move: Move, names: Sequence[str], pigs: Pigs) -> SafeString:
    if isinstance(move, Exchange):
        cards = gettext(", ").join(str(CARD_NAMES[card]) for card in move.cards)
        return format_html(gettext("It would have been better to exchange: {cards}."), cards=cards)
    owner, pig = move.target or (0, 0)
    state = pig_state(pigs[owner][pig])
    return format_html(str(_BETTER[move.card]), owner=bdi(names[owner]), state=state)


def turning_point(
    point: TurningPoint, chances: Sequence[Sequence[float]], names: Sequence[str]
) -> SafeString:
    return format_html(
        str(_TURNS[point.cause, point.swing > 0]),
        name=bdi(names[point.seat]),
        before=percents(chances[point.number - 1])[point.seat],
        after=percents(chances[point.number])[point.seat],
    )
