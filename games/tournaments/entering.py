"""A player's actions in a tournament: joining, sitting out and coming back."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from accounts import blocks, successions
from accounts.models import User
from accounts.names import name_key
from accounts.sanctions import ensure_may_play
from accounts.services import lock_acting_user
from games.inbox import services as inbox
from games.matches import cooldowns, leaving, tables
from games.models import Match
from games.tournaments.changes import IsOver, changing, set_status
from games.tournaments.inbox_kinds import LetBack, PlaceMoved, SeatWaiting, StartsSoon
from games.tournaments.models import MOST_PLAYERS, Claim, Entry, Table, Tournament
from khouki_site.common.limits import RateLimit
from khouki_site.common.refusals import NotAllowed, Refused

JOINS = RateLimit("tournament-joins", 60, 3600)


class NotWelcome(NotAllowed):
    """One error for "removed" and "blocked by the organiser", so that a block stays secret."""

    reason = _("You cannot join this tournament.")


class NameTaken(Refused):
    reason = _(
        "A guest here has this name. If that is you, ask for your place back. Otherwise pick "
        "another name."
    )


@transaction.atomic
def join(*, tournament_id: int, user: User, name: str = "") -> None:
    """Enter the user from the next round on, or reactivate their existing entry."""
    JOINS.hit(user.pk)
    lock_acting_user(user)
    with changing(tournament_id) as tournament:
        ensure_welcome(tournament, user)
        if entry := tournament.entries.filter(user=user).first():
            set_status(entry, Entry.Status.IN)
            return
        ensure_room(tournament, name or user.guest_name)
        if tournament.is_public:
            cooldowns.ensure_no_cooldown(user)
        if name and user.is_guest and name != user.guest_name:
            tables.name_guest(guest=user, name=name)
        Entry.objects.create(tournament=tournament, user=user)
        Claim.objects.filter(entry__tournament=tournament, user=user).delete()
        PlaceMoved.withdraw(tournament, to=[user.pk])


def sit_out(*, tournament_id: int, user: User) -> None:
    """Leave the user out of future rounds. They can come back, even if joining has closed."""
    with changing(tournament_id) as tournament:
        if entry := tournament.entries.filter(user=user, status=Entry.Status.IN).first():
            if tournament.joining_closed or entry.given_name:
                set_status(entry, Entry.Status.AWAY)
            else:
                withdraw(entry)
            inbox.withdraw(StartsSoon, LetBack, about=tournament, to=[user.pk])


def withdraw(entry: Entry) -> None:
    if entry.placings.exists():
        set_status(entry, Entry.Status.AWAY)
    else:
        entry.delete()


def take_seat(*, tournament: Tournament, user: User) -> None:
    """Give a player who arrives late their seat back from the bot that was playing for them."""
    if match := match_being_played(tournament, user):
        leaving.come_back(match_id=match.pk, user=user)
    SeatWaiting.withdraw(tournament, to=[user.pk])


def match_being_played(tournament: Tournament, user: User) -> Match | None:
    tables = Table.objects.filter(tournament=tournament, is_over=False)
    return Match.objects.filter(pk__in=tables.values("match")).of(user).first()


def ensure_welcome(tournament: Tournament, user: User) -> None:
    if tournament.is_finished:
        raise IsOver
    ensure_may_play(user)
    removed = tournament.entries.filter(status=Entry.Status.REMOVED)
    if removed.filter(successions.own_or_inherited(user, time_field="status_since")).exists():
        raise NotWelcome
    if tournament.organiser_id in blocks.blocked_by(user):
        raise NotAllowed(_("You have blocked the organiser of this tournament."))
    if not blocks.may_meet(user, [tournament.organiser_id]):
        raise NotWelcome


def ensure_room(tournament: Tournament, guest_name: str) -> None:
    if not tournament.takes_players:
        raise Refused(_("Joining has closed, but you can watch."))
    ensure_not_full(tournament)
    if guest_name and has_guest_named(tournament.entries.all(), guest_name):
        raise NameTaken


def ensure_not_full(tournament: Tournament) -> None:
    if tournament.entries.exclude(status=Entry.Status.REMOVED).count() >= MOST_PLAYERS:
        raise Refused(_("This tournament is full, but you can watch."))


def refuse_a_rivals_name(*, guest: User, name: str, **signal: Any) -> None:
    """On `guest_renaming`, refuse a name that another guest has in the same tournament."""
    own = Entry.objects.filter(user=guest, tournament__stage__in=Tournament.UNFINISHED)
    rivals = Entry.objects.filter(tournament__in=own.values("tournament")).exclude(user=guest)
    if has_guest_named(rivals, name):
        raise Refused(_("A guest in one of your tournaments has this name. Pick another."))


def has_guest_named(entries: QuerySet[Entry], name: str) -> bool:
    guests = entries.exclude(status=Entry.Status.REMOVED).filter(user__kind=User.Kind.GUEST)
    names = guests.values_list("given_name", "user__guest_name")
    return any(name_key(given or own) == name_key(name) for given, own in names)
