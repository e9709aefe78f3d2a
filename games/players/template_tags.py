from django import template

from accounts.models import User
from games.models import Match

register = template.Library()


@register.filter
def is_asked_who_they_are(user: object, match: Match) -> bool:
    """Whether to ask a guest for a name and avatar. Only their first win asks, to avoid nagging."""
    if not (isinstance(user, User) and user.is_guest) or user.chose_avatar or match.shared_phone:
        return False
    wins = user.seats.filter(place=1, match__shared_phone=False).order_by("match__ended_at")
    return wins.values_list("match", flat=True).first() == match.pk
