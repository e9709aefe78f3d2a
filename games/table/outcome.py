"""Template filters for the wording of a match's result."""

from django import template
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.models import Match

register = template.Library()

# Consolations for a loser. Each must suit any loss: a near miss, a rout, or a resignation.
KIND_WORDS = (
    _("Even the best players often lose."),
    _("Chin up! There is plenty of mud left."),
    _("Every game is practice for the next."),
    _("Your pigs still love you."),
)
PLACES = (
    pgettext_lazy("place", "1st"),
    pgettext_lazy("place", "2nd"),
    pgettext_lazy("place", "3rd"),
    pgettext_lazy("place", "4th"),
    pgettext_lazy("place", "5th"),
    pgettext_lazy("place", "6th"),
)


@register.filter
def kind_word(match: Match) -> str:
    """Pick a consolation by the match's id, so that it stays the same when the page reloads."""
    return str(KIND_WORDS[match.pk % len(KIND_WORDS)])


@register.filter
def place_name(place: int) -> str:
    """Return an ordinal such as "1st", as a bare "1" and "2" beside names look like a score."""
    return str(PLACES[place - 1])
