from django.db import transaction

from accounts.erasure import erase
from accounts.models import User
from accounts.signals import appearance_changed
from games.matches import leaving
from games.models import SeatRequest


@transaction.atomic
def delete_account(*, user: User) -> None:
    """The person goes, and their matches stay for the others, without the name.

    The ledger, sanctions and reports are left as they are. Chat runs out at its usual time, so
    that deleting an account is no way to escape a report.
    """
    erase(user=user)
    SeatRequest.objects.filter(user=user).delete()
    leaving.leave_everything(user=user)
    appearance_changed.send(User, user=user)  # Last, to outdate the snapshots made just above.
