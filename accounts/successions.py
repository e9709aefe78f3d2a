from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts.models import Succession, User
from accounts.models.succession import REMEMBERED_FOR
from accounts.signals import succeeded


@transaction.atomic
def record(
    *, earlier: User, later: User, same_person: bool, last_seen: datetime | None = None
) -> None:
    now = timezone.now()
    terms = {"same_person": same_person, "expires_at": (last_seen or now) + REMEMBERED_FOR}
    succession, _new = Succession.objects.update_or_create(
        earlier=earlier, later=later, defaults=terms
    )
    succeeded.send(Succession, succession=succession)


def own_or_inherited(user: User, *, time_field: str = "at") -> Q:
    """A filter for the user's rows, and those of earlier users of their browser or seat.

    If an earlier user may be a different person, only rows from before the changeover count.
    """
    rows = Q(user=user)
    for succession in user.predecessors.current():
        in_time = {} if succession.same_person else {f"{time_field}__lte": succession.at}
        rows |= Q(user=succession.earlier_id, **in_time)
    return rows
