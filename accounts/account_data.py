"""Exports, deletes and expires this app's personal data, and moves a guest's to their account."""

import secrets
from datetime import datetime
from typing import Any

from django.contrib.sessions.models import Session
from django.db.models import QuerySet

from accounts import services, successions
from accounts.models import Block, Sanction, Succession, User
from accounts.user_data import AbsoluteUrl, UserData

_KEPT = {"id", "reference", "date_joined", "access_version", "access_changed_at", "session_epoch"}
_SETTINGS = (
    "avatar",
    "chose_avatar",
    "language",
    "theme",
    "text_size",
    "sound",
    "bot_remarks",
    "chat",
)


class AccountData(UserData):
    """Deleting an account keeps its sanctions, and the blocks that others placed on it."""

    models = (Block, Sanction, Succession)
    keeps_guests = ("sanctions", "successors")

    def download(self, user: User, absolute_url: AbsoluteUrl) -> dict[str, Any]:
        blocks = user.blocks.select_related("blocked").order_by("pk")
        sanctions = user.sanctions.order_by("pk")
        return {
            "name": user.own_name,
            "kind": user.kind,
            "joined": user.date_joined,
            "last_sign_in": user.last_login,
            "settings": {name: getattr(user, name) for name in _SETTINGS},
            "blocked": [{"name": one.blocked.name, "since": one.created_at} for one in blocks],
            "sanctions": list(
                sanctions.values("kind", "reason", "created_at", "expires_at", "lifted_at")
            ),
            # A succession links this user to an earlier user of the same browser or seat. Export
            # only its dates, as the earlier user may be another person.
            "successions": list(user.predecessors.order_by("pk").values("at", "expires_at")),
        }

    def lock(self, *users: User) -> None:
        services.lock_users(*users)

    def delete(self, user: User) -> None:
        """Anonymise the row instead of deleting it: seats, ratings and sanctions refer to it."""
        blank = User(username=f"deleted:{secrets.token_hex(12)}", kind=User.Kind.DELETED)
        blank.is_active, blank.avatar = False, ""
        blank.set_unusable_password()
        # Every field but the listed ones is reset, so a field added later is erased too.
        fields = [field.attname for field in User._meta.fields if field.name not in _KEPT]
        User.objects.filter(pk=user.pk).update(**{name: getattr(blank, name) for name in fields})
        user.groups.clear()
        user.user_permissions.clear()
        user.blocks.all().delete()
        services.sign_out_everywhere(user=user)
        user.refresh_from_db()

    def carry_over(self, guest: User, user: User) -> None:
        # Copy the guest's blocks to the account but keep the originals: the guest's old chat
        # messages are hidden only from users who still block the guest.
        pairs = [(user.pk, block.blocked_id) for block in guest.blocks.all()]
        pairs += [(block.blocker_id, user.pk) for block in guest.blocked_by.all()]
        Block.objects.bulk_create(
            [Block(blocker_id=one, blocked_id=other) for one, other in pairs if one != other],
            ignore_conflicts=True,
        )
        successions.record(earlier=guest, later=user, same_person=False)
        services.recheck_sessions(guest)
        services.refresh_pages(user)

    def expired(self, now: datetime) -> list[QuerySet[Any]]:
        return [
            Session.objects.filter(expire_date__lt=now),
            Succession.objects.filter(expires_at__lt=now),
        ]
