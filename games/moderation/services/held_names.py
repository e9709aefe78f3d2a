"""Reserves a deleted account's name while a case about it is open or its ban is in force."""

import hashlib

from accounts.models import Sanction, User
from accounts.names import name_key
from games.moderation.models import Case, HeldName


def hold(*, ban: Sanction, name: str) -> None:
    if name:
        HeldName.objects.update_or_create(ban=ban, defaults={"digest": _digest(name)})


def is_held(name: str) -> bool:
    reported = Case.objects.open().filter(subject__kind=User.Kind.DELETED)
    if name_key(name) in map(name_key, reported.values_list("subject_name", flat=True)):
        return True
    bans = Sanction.objects.bans_in_force().filter(user__kind=User.Kind.DELETED)
    return HeldName.objects.filter(ban__in=bans, digest=_digest(name)).exists()


def _digest(name: str) -> str:
    return hashlib.sha256(name_key(name).encode()).hexdigest()
