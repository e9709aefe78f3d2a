"""The part of deleting an account that knows nothing of games."""

import secrets

from django.db import transaction
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import Block, User
from accounts.services import sign_out_everywhere

_KEPT = {"id", "date_joined", "access_version", "access_changed_at", "session_epoch"}


@transaction.atomic
def erase(*, user: User) -> None:
    """Leave a nameless row, for seats, the ledger and sanctions to point at. The name is free."""
    blank = User(username=f"deleted:{secrets.token_hex(12)}", kind=User.Kind.DELETED)
    blank.is_active, blank.avatar = False, ""
    blank.set_unusable_password()
    # All but what is listed goes, so a field that is added later is erased without a thought.
    fields = [field.attname for field in User._meta.fields if field.name not in _KEPT]
    User.objects.filter(pk=user.pk).update(**{name: getattr(blank, name) for name in fields})
    user.groups.clear()
    user.user_permissions.clear()
    TOTPDevice.objects.filter(user=user).delete()
    (Block.objects.filter(blocker=user) | Block.objects.filter(blocked=user)).delete()
    sign_out_everywhere(user=user)
    user.refresh_from_db()
