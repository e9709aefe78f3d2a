"""The table in words, for the list of moves and for screen readers."""

from collections.abc import Iterable, Sequence

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from games.rules import Card, Exchange, Pig, Turn
from khouki_site.common.marked_names import unmarked
from khouki_site.common.persian import local_digits
from khouki_site.common.template_tags import bdi

CARD_NAMES = {
    Card.MUD: pgettext_lazy("card", "Mud bath"),
    Card.RAIN: pgettext_lazy("card", "Rain"),
    Card.BARN: pgettext_lazy("card", "Barn"),
    Card.WASH: pgettext_lazy("card", "Pig wash"),
    Card.DOOR: pgettext_lazy("card", "Door"),
    Card.LIGHTNING: pgettext_lazy("card", "Lightning"),
    Card.ROD: pgettext_lazy("card", "Rod"),
}
_PLAYS = {
    Card.MUD: _("{name} rolled a pig in the mud."),
    Card.RAIN: _("{name} made it rain."),
    Card.BARN: _("{name} built a barn."),
    Card.WASH: _("{name} washed {owner}'s pig."),
    Card.DOOR: _("{name} boarded up a barn."),
    Card.LIGHTNING: _("{name} burned down {owner}'s barn."),
    Card.ROD: _("{name} put up a lightning rod."),
}
_SHELTERS = {
    (False, False, False): _("in the open"),
    (True, False, False): _("in a barn"),
    (True, True, False): _("in a barn with a door"),
    (True, False, True): _("in a barn with a rod"),
    (True, True, True): _("in a barn with a door and a rod"),
}


def pig_state(pig: Pig) -> str:
    state = gettext("muddy, %(shelter)s") if pig.dirty else gettext("clean, %(shelter)s")
    return state % {"shelter": _SHELTERS[pig.barn, pig.door, pig.rod]}


def pig_name(pig: Pig, index: int) -> str:
    """For screen readers only: the table shows no numbers on its pigs."""
    values = {"number": local_digits(index + 1), "state": pig_state(pig)}
    return gettext("Pig %(number)s: %(state)s") % values


def in_sentences(names: Iterable[str]) -> tuple[str, ...]:
    """The names at one table. A guest keeps their mark only if someone else has the same name."""
    full = tuple(names)
    short = [unmarked(name).casefold() for name in full]
    return tuple(
        name if short.count(key) > 1 else unmarked(name)
        for name, key in zip(full, short, strict=True)
    )


def sentence(turn: Turn, names: Sequence[str]) -> SafeString:
    seat, move = turn
    name = bdi(names[seat])
    if isinstance(move, Exchange):
        cards = gettext(", ").join(str(CARD_NAMES[card]) for card in move.cards)
        return format_html(gettext("{name} exchanged: {cards}."), name=name, cards=cards)
    if move.card is Card.LIGHTNING and move.seat == seat:
        return format_html(gettext("{name} burned down their own barn."), name=name)
    return format_html(str(_PLAYS[move.card]), name=name, owner=bdi(names[move.seat or 0]))
