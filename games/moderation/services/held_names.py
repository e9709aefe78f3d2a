"""A deleted account's name is held while a case about it is open, or its ban is in force."""

from accounts.models import Sanction, User
from accounts.names import name_key
from games.moderation.models import Action, AuditEntry, Case


def is_held(name: str) -> bool:
    """The account's row has no name any more, so this reads the copies in cases and the log."""
    reported = Case.objects.open().filter(subject__kind=User.Kind.DELETED)
    bans = Sanction.objects.bans_in_force().filter(user__kind=User.Kind.DELETED)
    banned = AuditEntry.objects.filter(sanction__in=bans, action__in=[Action.BAN, Action.FOLLOW])
    held = reported.values_list("subject_name", flat=True).union(banned.values_list("player_name"))
    return name_key(name) in map(name_key, held)
