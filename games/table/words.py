"""Text descriptions of cards, pigs and moves, for the move list and for screen readers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from django.utils import translation
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from games.rules import HAND_SIZE, Card, Cards, Exchange, Move, Pig, Play, Turn, View
from games.table.parts import name_html
from khouki_site.common.marked_names import unmarked
from khouki_site.common.persian import local_digits

CARD_NAMES = {
    Card.MUD: pgettext_lazy("card", "Mud bath"),
    Card.RAIN: pgettext_lazy("card", "Rain"),
    Card.BARN: pgettext_lazy("card", "Barn"),
    Card.WASH: pgettext_lazy("card", "Pig wash"),
    Card.DOOR: pgettext_lazy("card", "Door"),
    Card.LIGHTNING: pgettext_lazy("card", "Lightning"),
    Card.ROD: pgettext_lazy("card", "Rod"),
    Card.BEAUTY: pgettext_lazy("card", "Beauty"),
    Card.DASH: pgettext_lazy("card", "Dash"),
    Card.BIRD: pgettext_lazy("card", "Lucky bird"),
}
_PLAYS = {
    Card.MUD: _("{name} rolled a pig in the mud."),
    Card.RAIN: _("{name} made it rain."),
    Card.BARN: _("{name} built a barn."),
    Card.WASH: _("{name} washed {owner}'s pig."),
    Card.DOOR: _("{name} boarded up a barn."),
    Card.LIGHTNING: _("{name} burned down {owner}'s barn."),
    Card.ROD: _("{name} put up a lightning rod."),
    Card.BEAUTY: _("{name} made {owner}'s pig pretty."),
    Card.DASH: _("{name} took the beauty off {owner}'s pig."),
    Card.BIRD: _("{name} let a lucky bird fly."),
}
_CHOICES = {
    Card.MUD: _("Put mud on a pig {shelter}"),
    Card.RAIN: _("Make it rain"),
    Card.BARN: _("Build a barn for {pig}"),
    Card.WASH: _("Wash {owner}'s pig"),
    Card.DOOR: _("Board up a barn"),
    Card.LIGHTNING: _("Burn down {owner}'s barn"),
    Card.ROD: _("Put up a lightning rod"),
    Card.BEAUTY: _("Make {owner}'s pig pretty"),
    Card.DASH: _("Take the beauty off {owner}'s pig"),
    Card.BIRD: _("Let the lucky bird fly"),
}
_OWN_PLAYS = {
    Card.LIGHTNING: _("{name} burned down their own barn."),
    Card.BEAUTY: _("{name} made their own pig pretty."),
    Card.DASH: _("{name} took the beauty off their own pig."),
}
_OWN_CHOICES = {
    Card.LIGHTNING: _("Burn down your own barn"),
    Card.BEAUTY: _("Make your own pig pretty"),
    Card.DASH: _("Take the beauty off your own pig"),
}
_CHOICES_ON_THEIR_OWN = {
    Card.LIGHTNING: _("Burn down their own barn"),
    Card.BEAUTY: _("Make their own pig pretty"),
    Card.DASH: _("Take the beauty off their own pig"),
}
_CHOICES_ON_YOU = {
    Card.WASH: _("Wash your pig"),
    Card.LIGHTNING: _("Burn down your barn"),
    Card.BEAUTY: _("Make your pig pretty"),
    Card.DASH: _("Take the beauty off your pig"),
}
_STATES = {
    (False, False): _("clean, %(shelter)s"),
    (False, True): _("muddy, %(shelter)s"),
    (True, False): _("pretty, clean underneath, %(shelter)s"),
    (True, True): _("pretty, muddy underneath, %(shelter)s"),
}
_PIGS = {
    (False, False): _("a clean pig"),
    (False, True): _("a muddy pig"),
    (True, False): _("a pretty pig that is clean underneath"),
    (True, True): _("a pretty pig that is muddy underneath"),
}
_SHELTERS = {
    (False, False, False): _("in the open"),
    (True, False, False): _("in a barn"),
    (True, True, False): _("in a barn with a door"),
    (True, False, True): _("in a barn with a rod"),
    (True, True, True): _("in a barn with a door and a rod"),
}


def card_list(cards: Cards) -> str:
    several = gettext("{card} ×{count}")
    return gettext(", ").join(
        (several if count > 1 else "{card}").format(
            card=CARD_NAMES[card], count=local_digits(count)
        )
        for card, count in Counter(cards).items()
    )


def pig_state(pig: Pig) -> str:
    return str(_STATES[pig.pretty, pig.dirty]) % {"shelter": _SHELTERS[pig.barn, pig.door, pig.rod]}


def pig_name(pig: Pig, index: int) -> str:
    """A pig's number and state, for screen readers. The visible table does not number pigs."""
    values = {"number": local_digits(index + 1), "state": pig_state(pig)}
    return gettext("Pig %(number)s: %(state)s") % values


def in_sentences(names: Iterable[str]) -> tuple[str, ...]:
    """Drop the "(guest)" suffix from each name, unless two players would then share a name."""
    full = tuple(names)
    short = [unmarked(name).casefold() for name in full]
    return tuple(
        name if short.count(key) > 1 else unmarked(name)
        for name, key in zip(full, short, strict=True)
    )


def sentence(turn: Turn, names: Sequence[str], language: str) -> SafeString:
    seat, move = turn
    owner = move.seat if isinstance(move, Play) else None
    wording = _wording(move, owner == seat, language)
    return SafeString(
        wording.format(name=name_html(names[seat]), owner=name_html(names[owner or 0]))
    )


@lru_cache(maxsize=1024)
def _wording(move: Move, on_own_pig: bool, language: str) -> str:
    """Return a move's sentence as HTML, with {name} and {owner} still to be filled in."""
    with translation.override(language):
        if isinstance(move, Exchange):
            cards = card_list(move.cards)
            return format_html(gettext("{name} exchanged: {cards}."), name="{name}", cards=cards)
        return str((_PLAYS | _OWN_PLAYS if on_own_pig else _PLAYS)[move.card])


def choice(move: Move, view: View, names: Sequence[str], *, reader: int | None) -> SafeString:
    """Describe a move open to `view.seat`, with the pig's state to show which pig is meant.

    `reader` is the seat to call "you", if any.
    """
    if isinstance(move, Exchange):
        if len(move.cards) == HAND_SIZE:
            return format_html("{}", gettext("Exchange all three cards"))
        return format_html(gettext("Exchange: {cards}"), cards=card_list(move.cards))
    if move.target is None:
        return format_html("{}", _CHOICES[move.card])
    owner, index = move.target
    if owner == view.seat:
        wordings = _CHOICES | (_OWN_CHOICES if owner == reader else _CHOICES_ON_THEIR_OWN)
    else:
        wordings = _CHOICES | _CHOICES_ON_YOU if owner == reader else _CHOICES
    pig = view.pigs[owner][index]
    what = format_html(
        str(wordings[move.card]),
        owner=name_html(names[owner]),
        pig=_PIGS[pig.pretty, pig.dirty],
        shelter=_SHELTERS[pig.barn, pig.door, pig.rod],
    )
    if move.card in (Card.MUD, Card.BARN):  # These cards' wordings already describe the pig.
        return what
    return format_html("{} <small>({})</small>", what, pig_state(pig))
