"""Template filters for the words on a result."""

from django import template
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.models import Match

register = template.Library()

# Each must be true of any loss: a near miss, a rout, or a resignation.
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
    """Chosen by the match, so that it does not change when the result is fetched again."""
    return str(KIND_WORDS[match.pk % len(KIND_WORDS)])


@register.filter
def place_name(place: int) -> str:
    """A bare "1" and "2" beside two names would look like a score."""
    return str(PLACES[place - 1])
