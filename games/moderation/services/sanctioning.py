from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts import services as accounts
from accounts.models import Sanction, Succession, User
from accounts.sanctions import ensure_name_was_not_removed
from accounts.signals import appearance_changed
from games.friends import room_seats
from games.inbox import services as inbox
from games.lobby.quick_match import queue
from games.matches import leaving, phones, tables
from games.moderation.inbox_kinds import SanctionGiven
from games.moderation.models import Action
from games.moderation.services import audit, held_names, hiding
from games.rooms import moderating as rooms
from khouki_site.common.persian import local_digits
from khouki_site.common.refusals import Refused

WARNING_LASTS = timedelta(days=30)
REPEAT_WITHIN = timedelta(minutes=10)


def impose(
    *,
    staff: User,
    player: User,
    kind: Sanction.Kind,
    reason: str,
    length: timedelta | None,
    reported_at: datetime | None = None,
    dropped_name: str = "",
) -> Sanction:
    """Create a sanction. A mute or ban is copied to any account that the player switched to.

    `dropped_name` is a reported name that the player has since changed. A rename sanction then
    only stops them from taking that name again.
    """
    now = timezone.now()
    successors = _successors(player, reported_at or now) if kind in Sanction.RESTRICTING else []
    accounts.lock_users(player, *successors)
    length = WARNING_LASTS if kind == Sanction.Kind.WARNING else length
    ends = now + length if length else None
    removed_name = dropped_name or player.own_name
    sanction = Sanction.objects.create(
        user=player,
        kind=kind,
        reason=reason,
        issued_by=staff,
        created_at=now,
        expires_at=now if dropped_name else ends,
        former_name=removed_name if kind == Sanction.Kind.RENAME else "",
    )
    if dropped_name:
        return sanction
    _enforce(sanction)
    for successor in successors:
        _copy(Sanction.objects.filter(pk=sanction.pk), successor)
    return sanction


def impose_again(sanction: Sanction) -> None:
    """After a restore, re-create a sanction that the backup lacks, and enforce it if unexpired."""
    sanction.save()
    if sanction.is_in_force:
        _enforce(sanction)


def was_just_imposed(
    *, staff: User, player: User, kind: Sanction.Kind, reason: str, length: timedelta | None
) -> bool:
    """Whether this moderator just imposed an identical sanction. Locks the player's row."""
    accounts.lock_users(player)
    recent = player.sanctions.in_force().filter(created_at__gte=timezone.now() - REPEAT_WITHIN)
    same = recent.filter(kind=kind, reason=reason, issued_by=staff)
    if kind in Sanction.RESTRICTING:
        ends_alike = Q(expires_at=F("created_at") + length) if length else Q(expires_at=None)
        same = same.filter(ends_alike)
    return same.exists()


@transaction.atomic
def lift(*, sanction: Sanction) -> None:
    """Lift the sanction, and the copies of it that the player's other accounts inherited."""
    family = Sanction.objects.filter(Q(pk=sanction.pk) | Q(original=sanction), lifted_at=None)
    accounts.lock_users(*User.objects.filter(pk__in=family.values("user")))
    for member in family.order_by("user_id"):
        Sanction.objects.filter(pk=member.pk).update(lifted_at=timezone.now())
        if member.kind == Sanction.Kind.RENAME and member.is_in_force:
            _show_as(member.user, member.former_name)
        accounts.refresh_pages(member.user)
        inbox.withdraw(about=SanctionGiven.subject(member), to=[member.user_id])
    hiding.undo(sanction=sanction)


@transaction.atomic
def copy_to_new_user(*, user: User, sanction_ids: Collection[int]) -> None:
    """Stop evasion: a new user inherits the sanctions of earlier users of the same browser.

    Older accounts are spared, because a family may share the browser.
    """
    carried = Sanction.objects.in_force().filter(
        pk__in=sanction_ids, created_at__lte=user.date_joined
    )
    _copy(carried, user)


def copy_to_successor(*, succession: Succession, **signal: Any) -> None:
    """Signal receiver: copy the mutes and bans of a player who switches to another account."""
    running = succession.earlier.sanctions.in_force().filter(kind__in=Sanction.RESTRICTING)
    ids = [sanction.original_id or sanction.pk for sanction in running]
    if succession.same_person:
        _copy(Sanction.objects.in_force().filter(pk__in=ids), succession.later)
    else:
        copy_to_new_user(user=succession.later, sanction_ids=ids)


def _copy(originals: QuerySet[Sanction], user: User) -> None:
    for original in [] if user.is_staff else originals.exclude(user=user).select_for_update():
        same = ("kind", "reason", "issued_by_id", "expires_at")
        copy, is_new = Sanction.objects.get_or_create(
            user=user, original=original, defaults={name: getattr(original, name) for name in same}
        )
        if is_new:
            _enforce(copy)
            audit.record(Action.FOLLOW, actor=None, player=user, reason=copy.reason, sanction=copy)
            user.refresh_from_db(fields=["access_version"])


def _successors(player: User, since: datetime) -> list[User]:
    """The accounts that the player switched to, and that should inherit a mute or ban.

    An account created before `since` may be a relative's, so it counts only if `same_person`.
    """
    following = player.successors.passing_on(since)
    following = following.filter(Q(same_person=True) | Q(later__date_joined__gte=since))
    return [succession.later for succession in following.select_related("later").order_by("later")]


def name_change_due(user: User) -> Sanction | None:
    return Sanction.objects.in_force().filter(user=user, kind=Sanction.Kind.RENAME).first()


@transaction.atomic
def choose_new_name(*, user: User, name: str) -> None:
    """Set the user's new name, which ends the rename sanction. Raises NameTaken."""
    accounts.lock_acting_user(user)
    if (sanction := name_change_due(user)) is None:
        raise Refused(_("This sanction is no longer in force."))
    ensure_name_was_not_removed(name, user=user)
    if user.is_guest:
        tables.name_guest(guest=user, name=name)
    else:
        accounts.ensure_name_is_free(name)
        user.set_name(name)
        try:
            user.save(update_fields=["username", "name_key"])
        except IntegrityError:
            raise accounts.NameTaken from None
        appearance_changed.send(User, user=user)
    sanction.expires_at = timezone.now()
    sanction.save(update_fields=["expires_at"])
    accounts.refresh_pages(user)
    inbox.withdraw(about=SanctionGiven.subject(sanction), to=[user.pk])
    audit.record(
        Action.NEW_NAME, actor=user, player=user, reason=sanction.former_name, sanction=sanction
    )


def _enforce(sanction: Sanction) -> None:
    accounts.lock_users(sanction.user)
    accounts.refresh_pages(sanction.user)
    inbox.post(
        SanctionGiven,
        to=[sanction.user_id],
        about=SanctionGiven.subject(sanction),
        facts={"kind": sanction.kind},
        until=sanction.expires_at,
    )
    if sanction.kind == Sanction.Kind.BAN:
        held_names.hold(ban=sanction, name=sanction.user.name_key or "")
        leaving.leave_everything(user=sanction.user)
        queue.drop_ticket(user=sanction.user)
        room_seats.cancel(sanction.user.room_invitations_sent.filter(answer=""))
    elif sanction.kind == Sanction.Kind.RENAME:
        phones.erase_names(sanction.user)
        queue.cancel(user=sanction.user)
        _show_as(
            sanction.user, _placeholder_name(sanction.user) if sanction.user.is_registered else ""
        )
        rooms.erase_companions(sanction.user)


def _placeholder_name(user: User) -> str:
    """A temporary name. Chosen names cannot contain brackets, so it is never taken."""
    with translation.override(settings.LANGUAGE_CODE):
        return _("Nameless (%(number)s)") % {"number": local_digits(user.pk)}


def _show_as(user: User, name: str) -> None:
    """Change the displayed name only. A registered user still signs in with their old name."""
    if user.is_guest:
        accounts.name_guest(guest=user, name=name)
    elif user.is_registered and (
        user.username == _placeholder_name(user) or name == _placeholder_name(user)
    ):
        user.username = name
        user.save(update_fields=["username"])
        appearance_changed.send(User, user=user)
