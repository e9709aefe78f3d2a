import hashlib
import secrets
from collections.abc import Collection
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.db.models import F, Min
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext_lazy as _

from accounts import blocks, user_data
from accounts.models import Block, User
from accounts.names import name_key
from accounts.sanctions import ensure_name_was_not_removed
from accounts.signals import appearance_changed, block_added, block_lifted, recovery_code_issued
from khouki_site.common import groups
from khouki_site.common.limits import RateLimit
from khouki_site.common.models import SiteControls
from khouki_site.common.persian import fold, fold_password
from khouki_site.common.refusals import Invalid, NotAllowed, Refused

# Recovery codes are digits, which any keyboard has. At 66 random bits, a fast hash is safe.
RECOVERY_DIGITS = 20
BLOCKS = RateLimit("blocks", 60, 3600)


class NameTaken(Refused):
    reason = _("Someone already has this name. Please pick another.")


class AccountGone(NotAllowed):
    reason = _("You are not signed in any more. Reload the page.")


def create_guest(*, name: str = "", **preferences: Any) -> User:
    guest = User(
        username=f"guest:{secrets.token_hex(12)}",
        guest_name=name,
        kind=User.Kind.GUEST,
        **preferences,
    )
    guest.set_unusable_password()
    guest.save()
    return guest


def register(*, name: str, password: str, guest: User | None = None, **preferences: Any) -> User:
    """Create an account, or upgrade `guest` so that they keep their matches. Raises NameTaken."""
    SiteControls.current().ensure_registration_is_open()
    ensure_name_is_free(name)
    if guest:
        ensure_name_was_not_removed(name, user=guest)
    hashed = make_password(fold_password(password))  # Hashing is slow, so do it before locking.
    try:
        with transaction.atomic():
            user = lock_acting_user(guest) if guest else User(**preferences)
            user.kind, user.guest_name, user.password = User.Kind.REGISTERED, "", hashed
            user.set_name(name)
            user.save()
            if guest:
                appearance_changed.send(User, user=user)
                recheck_sessions(user)
    except IntegrityError:
        raise NameTaken from None
    return user


def ensure_name_is_free(name: str) -> None:
    """Refuse a name that is taken, or reserved by moderation. One error hides which it is."""
    if User.objects.filter(name_key=name_key(name)).exists() or user_data.is_name_held(name):
        raise NameTaken


@transaction.atomic
def name_guest(*, guest: User, name: str) -> None:
    lock_acting_user(guest)
    ensure_name_was_not_removed(name, user=guest)
    guest.guest_name = name
    guest.save(update_fields=["guest_name"])
    appearance_changed.send(User, user=guest)


def change_password(*, user: User, password: str) -> None:
    """Set a new password, which ends the user's other sessions."""
    user.set_password(password)
    with transaction.atomic():
        lock_acting_user(user)
        user.save(update_fields=["password"])
        recheck_sessions(user)


@transaction.atomic
def issue_recovery_code(*, user: User) -> str:
    """Replace the user's recovery code and return the new one. Only its hash is stored."""
    lock_acting_user(user)
    digits = "".join(secrets.choice("0123456789") for _ in range(RECOVERY_DIGITS))
    user.recovery_hash = _recovery_hash(digits)
    user.save(update_fields=["recovery_hash"])
    recovery_code_issued.send(User, user=user)
    # Join with slashes: right-to-left text would reverse groups that are joined by hyphens, and a
    # dot looks like the Persian zero.
    return "/".join(_in_fours(digits))


def recovery_code_matches(*, user: User, code: str) -> bool:
    """Whether `code` contains the user's recovery code, even amid other pasted text and digits.

    Also accept the four-digit groups in reverse order, as right-to-left text can flip them.
    """
    digits = "".join(filter(str.isdecimal, fold(code)))
    starts = range(len(digits) - RECOVERY_DIGITS + 1)
    codes = (_in_fours(digits[start : start + RECOVERY_DIGITS]) for start in starts)
    hashes = (_recovery_hash("".join(order)) for parts in codes for order in (parts, parts[::-1]))
    return any(constant_time_compare(user.recovery_hash, one) for one in hashes)


@transaction.atomic
def sign_out_everywhere(*, user: User) -> None:
    User.objects.filter(pk=user.pk).update(session_epoch=F("session_epoch") + 1)
    recheck_sessions(user)


@transaction.atomic
def set_preferences(*, user: User, **preferences: Any) -> None:
    if preferences.get("chat") == User.Chat.ALL and not user.is_registered:
        raise NotAllowed  # Only registered users may opt in to typed chat from strangers.
    stored = lock_acting_user(user)
    changed = [field for field, value in preferences.items() if value != getattr(stored, field)]
    for field, value in preferences.items():
        setattr(user, field, value)
    if not changed:
        return
    user.save(update_fields=changed)
    if {"avatar", "chose_avatar", "guest_name"}.intersection(changed):
        appearance_changed.send(User, user=user)
    refresh_pages(user)


def take_name_and_face(*, user: User, of: User) -> None:
    """Copy the name and avatar of the guest `of` to `user`, who is taking over their place."""
    set_preferences(
        user=user, guest_name=of.guest_name, avatar=of.avatar, chose_avatar=of.chose_avatar
    )


@transaction.atomic
def set_blocked(*, user: User, other: User, blocked: bool) -> None:
    if user == other:
        raise Invalid(_("You cannot block yourself."))
    BLOCKS.hit(user.pk)
    lock_acting_user(user, other)
    refresh_pages(user)
    if blocked:
        Block.objects.get_or_create(blocker=user, blocked=other)
        block_added.send(Block, user=user, other=other)
    else:
        _unblock(user, other)


def _unblock(user: User, other: User) -> None:
    """Lift the user's block on `other`, and any that `other` inherited (see `Succession`)."""
    rows = user.blocks.filter(blocked=other) | blocks.passed_on(user, to=other)
    since, before = rows.aggregate(at=Min("created_at"))["at"], blocks.blocked_by(user)
    # A blocked account that used the same browser before `other` may be another person, so keep
    # that block. Setting its date to now frees `other`, who inherits only the blocks that were
    # made before they took over the browser.
    sharers = other.predecessors.filter(same_person=False, earlier__kind=User.Kind.REGISTERED)
    rows.filter(blocked__in=sharers.values("earlier")).update(created_at=timezone.now())
    rows.exclude(blocked__in=sharers.values("earlier")).delete()
    for freed in User.objects.filter(pk__in=before - blocks.blocked_by(user)):
        block_lifted.send(Block, user=user, other=freed, since=since)


def refresh_pages(*users: User) -> None:
    """Make the users' open pages reload their per-user content, such as notices and chat."""
    _increment_access_version(*users)


def recheck_sessions(user: User) -> None:
    """Make the user's sockets check their sessions, and close if those have ended."""
    _increment_access_version(user)


def lock_users(*users: User) -> dict[int, User]:
    """Lock the users' rows until the transaction ends, and return fresh copies by id.

    To avoid deadlocks, code that changes or seats a user calls this before taking any other lock.
    """
    rows = User.objects.filter(pk__in=[user.pk for user in users]).order_by("pk")
    return {user.pk: user for user in rows.select_for_update(no_key=True)}


def lock_acting_user(user: User, *others: User) -> User:
    """Lock all the users. Raises AccountGone if `user` was deleted since the request began."""
    current = lock_users(user, *others).get(user.pk)
    if current is None or current.is_deleted:
        raise AccountGone
    return current


def try_to_lock_users(user_ids: Collection[int]) -> bool:
    """Lock the users without waiting, for callers that hold other locks and so could deadlock."""
    rows = User.objects.filter(pk__in=user_ids).select_for_update(no_key=True, skip_locked=True)
    return len(rows.values_list("pk")) == len(user_ids)


def _increment_access_version(*users: User) -> None:
    # When `access_version` changes, each of the user's sockets rechecks its session and then tells
    # its page to refresh. So one counter serves both `recheck_sessions` and `refresh_pages`.
    if len(users) > 1:
        lock_users(*users)  # Lock in id order: a multi-row UPDATE has no order and could deadlock.
    rows = User.objects.filter(pk__in=[user.pk for user in users])
    rows.update(access_version=F("access_version") + 1, access_changed_at=timezone.now())
    for pk, version in rows.values_list("pk", "access_version"):
        groups.send_on_commit(groups.of_user(pk), {"type": "user.changed", "version": version})


def _in_fours(digits: str) -> list[str]:
    return [digits[at : at + 4] for at in range(0, len(digits), 4)]


def _recovery_hash(digits: str) -> str:
    return hashlib.sha256(digits.encode()).hexdigest()
