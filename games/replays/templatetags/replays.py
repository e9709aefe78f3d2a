from django import template

from games.models import RatingChange, Seat

register = template.Library()


@register.filter
def rating_after(seat: Seat) -> RatingChange | None:
    """Return how a rated match changed the player's rating, or None.

    In a list, prefetch the relations in `history.IN_A_ROW` to avoid queries for each match.
    """
    match = seat.match
    if not match.rated or match.is_annulled or not seat.user or seat.user.is_deleted:
        return None
    changes = (change for entry in match.rating_entries.all() for change in entry.changes.all())
    return next((change for change in changes if change.user_id == seat.user_id), None)
