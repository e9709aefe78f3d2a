"""Reapplies bans, deletions and other revocations made after a backup, so a restore keeps them.

Each step reads the database being replaced, updates the restored one, and returns a change count.
"""

from collections.abc import Callable, Iterator
from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.db.models import F, Q
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts import services, user_data
from accounts.models import Block, Sanction, User
from accounts.signals import block_added
from games import ratings
from games.friends import friendships
from games.friends.models import Friendship, Privacy
from games.models import ChatMessage, Match, RatingEntry
from games.moderation.services import audit, sanctioning, second_factor
from games.moderation.services.subjects import SANCTIONS
from games.push.models import Subscription
from games.tournaments import moderating
from games.tournaments.models import Tournament
from khouki_site.operations import restored_rooms
from khouki_site.operations.replaced_data import ReplacedData

ACTION_OF = {kind.value: action for action, kind in SANCTIONS.items()}


def sanctions(replaced: ReplacedData) -> int:
    """Impose the sanctions (such as bans) given after the backup, and end those ended since."""
    fields = ["user_id", "created_at", "kind", "reason", "former_name"]
    fields += ["expires_at", "lifted_at", "read"]
    # Cookies name a sanction by its random `reference`, or by its id in schemas without that field.
    reference = "reference" if replaced.has_field(Sanction, "reference") else "pk"
    query = Sanction.objects.order_by("pk").values(
        *fields, "pk", "original_id", "issued_by_id", in_cookies=F(reference)
    )
    own_ids: dict[int, int] = {}  # Maps sanction ids in the replaced data to restored ids.
    count = 0
    for row in _of_known_users(replaced, replaced.rows(query)):
        sanction = Sanction(**{name: row[name] for name in fields}, reference=row["in_cookies"])
        same = {name: row[name] for name in ("user_id", "created_at", "kind")}
        if own := Sanction.objects.filter(**same).first():
            count += _end_like(own, sanction)
        else:
            sanction.original_id = own_ids.get(row["original_id"])
            if row["issued_by_id"] in replaced.user_ids:
                sanction.issued_by_id = row["issued_by_id"]
            count += _impose(sanction)
        own_ids[row["pk"]] = (own or sanction).pk
    return count


def deletions(replaced: ReplacedData) -> int:
    deleted = [user for user, new in _changed(replaced, "kind") if new["kind"] == User.Kind.DELETED]
    for user in deleted:
        user_data.delete_account(user=user)
    return len(deleted)


def names(replaced: ReplacedData) -> int:
    """Reapply renames and guest registrations made after the backup, unless the name is taken."""
    count = 0
    for user, new in _changed(replaced, "kind", "username", "name_key", "guest_name"):
        others = User.objects.exclude(pk=user.pk).exclude(name_key=None)
        if not others.filter(Q(username=new["username"]) | Q(name_key=new["name_key"])).exists():
            count += User.objects.filter(pk=user.pk).update(**new)
    return count


def demotions(replaced: ReplacedData) -> int:
    count = 0
    for user, new in _changed(replaced, "is_staff", "is_superuser", "is_active"):
        if lost := {name: False for name in new if getattr(user, name) and not new[name]}:
            count += User.objects.filter(pk=user.pk).update(**lost)
    return count


def passwords(replaced: ReplacedData) -> int:
    return _copy_user_field(replaced, "password")


def recovery_codes(replaced: ReplacedData) -> int:
    return _copy_user_field(replaced, "recovery_hash")


def chat_settings(replaced: ReplacedData) -> int:
    return _copy_user_field(replaced, "chat")


def second_factors(replaced: ReplacedData) -> int:
    query = TOTPDevice.objects.filter(confirmed=True).values("user_id", "name", "key", "last_t")
    devices = {row["user_id"]: row for row in _of_known_users(replaced, replaced.rows(query))}
    own = {row["user_id"]: row for row in _of_known_users(replaced, list(query))}
    keys = [{(pk, row["key"]) for pk, row in rows.items()} for rows in (devices, own)]
    changed = {user_id for user_id, _key in keys[0] ^ keys[1]}
    for user in User.objects.filter(pk__in=changed):
        second_factor.forget_devices(user)
        if user.pk in devices:
            TOTPDevice.objects.create(**devices[user.pk])
    return len(changed)


def sign_outs(replaced: ReplacedData) -> int:
    count = 0
    for user, new in _changed(replaced, "session_epoch"):
        if new["session_epoch"] > user.session_epoch:
            count += User.objects.filter(pk=user.pk).update(**new)
    remaining = set(replaced.rows(Session.objects.values_list("pk", flat=True)))
    # Delete a session that the replaced database lacks only if its user's access has changed since
    # the backup, as by a sign-out. Deleting one wrongly would lock a guest out for good.
    for session in [one for one in Session.objects.iterator() if one.pk not in remaining]:
        if int(session.get_decoded().get(SESSION_KEY, 0)) in replaced.changed_user_ids:
            count += session.delete()[0]
    return count


def push_subscriptions(replaced: ReplacedData) -> int:
    query = Subscription.objects.values_list("user_id", "token")
    ended = set(query) - set(replaced.rows(query))
    tokens = [token for user_id, token in ended if user_id in replaced.user_ids]
    return sum(Subscription.objects.filter(token=token).delete()[0] for token in tokens)


def blocks(replaced: ReplacedData) -> int:
    count = 0
    for row in replaced.rows(Block.objects.values("blocker_id", "blocked_id", "created_at")):
        pair = {"blocker_id": row["blocker_id"], "blocked_id": row["blocked_id"]}
        if replaced.user_ids >= set(pair.values()) and not Block.objects.filter(**pair).exists():
            block = Block.objects.create(**row)
            block_added.send(Block, user=block.blocker, other=block.blocked)
            count += 1
    return count


def ended_friendships(replaced: ReplacedData) -> int:
    query = Friendship.objects.filter(user__lt=F("friend")).values_list("user_id", "friend_id")
    missing = set(query) - set(replaced.rows(query))
    ended = [pair for pair in missing if replaced.user_ids.issuperset(pair)]
    for pair in ended:
        user, other = User.objects.filter(pk__in=pair)
        friendships.part_after_block(user=user, other=other)
    return len(ended)


def friend_settings(replaced: ReplacedData) -> int:
    """Reapply privacy settings, so that a friend invitation link revoked since stays revoked."""
    query = Privacy.objects.values("user_id", "requests_from", "shows_presence", "link_version")
    rows = _of_known_users(replaced, replaced.rows(query))
    changed = [row for row in rows if not Privacy.objects.filter(**row).exists()]
    for row in changed:
        Privacy(**row).save()
    return len(changed)


def hidden_messages(replaced: ReplacedData) -> int:
    hidden = replaced.rows(ChatMessage.objects.filter(hidden=True).values("pk", "at"))
    return sum(
        ChatMessage.objects.filter(**row, hidden=False).update(hidden=True) for row in hidden
    )


def annulments(replaced: ReplacedData) -> int:
    annulled = RatingEntry.objects.filter(kind=RatingEntry.Kind.ANNULMENT)
    query, before = annulled.values_list("match__code", flat=True), annulled.count()
    for code in set(replaced.rows(query)) - set(query):
        ratings.annul_all(match_ids=Match.objects.filter(code=code).ids_in_lock_order())
    return annulled.count() - before


def moderated_tournaments(replaced: ReplacedData) -> int:
    query = Tournament.objects.values_list("code", "name", "ended_by_moderator")
    count = 0
    for code, name, was_ended in set(replaced.rows(query)) - set(query):
        for tournament in Tournament.objects.filter(code=code):
            moderating.rename(tournament_id=tournament.pk, name=name)
            if was_ended:
                moderating.end(tournament_id=tournament.pk)
            count += 1
    return count


# Sanctions come first, so that a ban can log and reserve a name before a deletion erases it.
# Deletions come before names, because they free names.
STEPS: dict[str, Callable[[ReplacedData], int]] = {
    "sanctions": sanctions,
    "deleted accounts": deletions,
    "names": names,
    "demotions": demotions,
    "passwords": passwords,
    "recovery codes": recovery_codes,
    "second factors": second_factors,
    "sign-outs": sign_outs,
    "push subscriptions": push_subscriptions,
    "rooms' links, locks, names and closings": restored_rooms.doors_and_names,
    "removals from rooms": restored_rooms.removals,
    "departures from rooms": restored_rooms.departures,
    "blocks": blocks,
    "ended friendships": ended_friendships,
    "settings for friends": friend_settings,
    "settings for chat": chat_settings,
    "hidden messages": hidden_messages,
    "annulled results": annulments,
    "renamed or ended tournaments": moderated_tournaments,
}


def sign_staff_out() -> None:
    for user in User.objects.filter(Q(is_staff=True) | Q(is_superuser=True)):
        services.sign_out_everywhere(user=user)


def _changed(replaced: ReplacedData, *fields: str) -> Iterator[tuple[User, dict[str, Any]]]:
    query = User.objects.values_list("pk", *fields)
    differing = set(replaced.rows(query)) - set(query)
    for pk, *values in sorted(differing, key=lambda row: row[0]):
        if pk in replaced.user_ids and not (user := User.objects.get(pk=pk)).is_deleted:
            yield user, dict(zip(fields, values, strict=True))


def _copy_user_field(replaced: ReplacedData, field: str) -> int:
    changes = _changed(replaced, field)
    return sum(User.objects.filter(pk=user.pk).update(**new) for user, new in changes)


def _of_known_users(replaced: ReplacedData, rows: list[Any]) -> list[Any]:
    return [row for row in rows if row["user_id"] in replaced.user_ids]


def _impose(sanction: Sanction) -> bool:
    if sanction.original and sanction.original.copies.filter(user=sanction.user).exists():
        return False
    sanctioning.impose_again(sanction)
    audit.record(
        ACTION_OF[sanction.kind],
        actor=sanction.issued_by,
        player=sanction.user,
        reason=sanction.reason,
        sanction=sanction,
    )
    return True


def _end_like(own: Sanction, later: Sanction) -> bool:
    """Lift `own` (from the backup) and return True if `later`, its newer copy, has ended."""
    if has_ended := own.is_in_force and not later.is_in_force:
        sanctioning.lift(sanction=own)
        ending = {"lifted_at": later.lifted_at, "expires_at": later.expires_at}
        Sanction.objects.filter(pk=own.pk).update(**ending)
    return has_ended
