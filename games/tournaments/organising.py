"""An organiser's actions. None is a toggle or an increment, so a repeated request is harmless."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import services as accounts
from accounts.models import User
from accounts.sanctions import ensure_may_play
from games.matches import changes as matches
from games.matches import leaving
from games.models import Seat
from games.tournaments import entering, rounds
from games.tournaments.changes import IsOver, changing, set_stage, set_status
from games.tournaments.inbox_kinds import EndedWithoutYou, LetBack, Removed
from games.tournaments.models import Entry, Tournament
from khouki_site.common.limits import RateLimit
from khouki_site.common.models import SiteControls
from khouki_site.common.persian import fold
from khouki_site.common.refusals import NotAllowed, Refused

OPENINGS = RateLimit("tournaments", 20, 86400)
MOST_UNFINISHED = 10
WAITS_FOR_THE_START = timedelta(days=14)


class NotOrganiser(NotAllowed):
    reason = _("Only the organiser can do that.")


class NoSuchPlayer(Refused):
    reason = _("That player is no longer in the tournament.")


def open_tournament(*, organiser: User, name: str, **terms: int | str) -> Tournament:
    """Create a private tournament. `terms` are `ruleset`, `size`, `rounds`, `clock`, `manual`."""
    if not organiser.is_registered:
        raise NotAllowed(_("Opening a tournament takes an account. Its players need none."))
    ensure_may_play(organiser)
    SiteControls.current().ensure_matches_may_start()
    if Tournament.objects.unfinished().filter(organiser=organiser).count() >= MOST_UNFINISHED:
        raise Refused(_("Several of your tournaments are still open. Finish one of them first."))
    OPENINGS.hit(organiser.pk)
    return Tournament.objects.create(
        name=name,
        search_key=fold(name),
        organiser=organiser,
        due_at=timezone.now() + WAITS_FOR_THE_START,
        **terms,
    )


@contextmanager
def as_organiser(tournament_id: int, user: User, *, or_over: bool = False) -> Iterator[Tournament]:
    with changing(tournament_id) as tournament:
        if tournament.organiser_id != user.pk:
            raise NotOrganiser
        ensure_may_play(user)
        if tournament.is_finished and not or_over:
            raise IsOver
        yield tournament


def start_round(*, tournament_id: int, user: User, number: int | None = None) -> None:
    """Start the next round. Do nothing if `number` is another round, as from a stale page."""
    with as_organiser(tournament_id, user) as tournament:
        if not tournament.is_in_a_round and number in (None, tournament.round + 1):
            rounds.plan(tournament)


def call_time(*, tournament_id: int, user: User, number: int | None = None) -> None:
    with as_organiser(tournament_id, user, or_over=True) as tournament:
        if tournament.is_in_a_round and number in (None, tournament.round):
            rounds.call_time(tournament)


def add_round(*, tournament_id: int, user: User, number: int | None = None) -> None:
    """Add a round. `number` is the expected new total: a mismatch (stale page) does nothing."""
    with as_organiser(tournament_id, user, or_over=True) as tournament:
        if number not in (None, tournament.rounds_with_one_more):
            return
        if not tournament.may_get_a_round:
            raise Refused(_("No more rounds can be added."))
        EndedWithoutYou.withdraw(tournament)
        if tournament.is_finished and not tournament.round:  # It ended before round 1: reopen it.
            set_stage(tournament, Tournament.Stage.OPEN, due_in=WAITS_FOR_THE_START)
            return
        tournament.rounds = tournament.rounds_with_one_more
        if tournament.is_finished:
            tournament.entries.update(final_rank=None)
            rounds.take_a_break(tournament)


def finish(*, tournament_id: int, user: User) -> None:
    with as_organiser(tournament_id, user, or_over=True) as tournament:
        if not tournament.is_finished:
            rounds.finish(tournament)


def set_joining(*, tournament_id: int, user: User, closed: bool) -> None:
    with as_organiser(tournament_id, user) as tournament:
        tournament.joining_closed = closed


def set_manual(*, tournament_id: int, user: User, manual: bool) -> None:
    with as_organiser(tournament_id, user) as tournament:
        if manual != tournament.manual and tournament.is_on_a_break:
            rounds.take_a_break(tournament)
        tournament.manual = manual


def remove(*, tournament_id: int, user: User, entry_id: int) -> None:
    """Take a player out of the standings and of their match. They cannot join again."""
    with as_organiser(tournament_id, user) as tournament:
        if (entry := _entry(tournament, entry_id)).is_removed:
            return
        set_status(entry, Entry.Status.REMOVED)
        entry.claims.all().delete()
        assert entry.user is not None
        if not entry.user.is_deleted:
            Removed.post(tournament, to=[entry.user.pk])
        if match := entering.match_being_played(tournament, entry.user):
            with matches.changing(match.pk) as change:
                seat = change.require_seat(entry.user)
                if change.match.is_playing:
                    leaving.depart(change, seat, Seat.Departure.SENT_OFF, excused=True)


def readmit(*, tournament_id: int, user: User, entry_id: int) -> None:
    """Undo a removal. The player gets their seat back too, if their match is still going on."""
    with as_organiser(tournament_id, user) as tournament:
        if not (entry := _entry(tournament, entry_id)).is_removed:
            return
        entering.ensure_not_full(tournament)
        assert entry.user is not None
        set_status(entry, Entry.Status.AWAY if entry.user.is_deleted else Entry.Status.IN)
        if not entry.user.is_deleted:
            LetBack.post(tournament, to=[entry.user.pk])
        if match := entering.match_being_played(tournament, entry.user):
            _give_back_the_seat(match.pk, entry.user)


def _give_back_the_seat(match_id: int, player: User) -> None:
    with matches.changing(match_id) as change:
        seat = change.require_seat(player)
        if not change.match.is_playing:
            return
        if player.is_deleted or player.sanctions.bans_in_force().exists():
            change.set_seat(seat, departure=Seat.Departure.REMOVED)
        else:
            leaving.mark_as_back(change, seat)


@transaction.atomic
def rename_guest(*, tournament_id: int, user: User, entry_id: int, name: str) -> None:
    """Rename a guest. This tournament keeps the new name, even if they change it later."""
    accounts.lock_users(*User.objects.filter(entries=entry_id))
    with as_organiser(tournament_id, user) as tournament:
        entry = _entry(tournament, entry_id)
        if not (entry.user and entry.user.is_guest):
            raise NotAllowed(_("Only a guest can be renamed."))
        if entering.has_guest_named(tournament.entries.exclude(pk=entry.pk), name):
            raise Refused(_("Another guest here has this name. Please pick another."))
        accounts.name_guest(guest=entry.user, name=name)
        entry.given_name = name
        entry.save(update_fields=["given_name"])
        # No `changing()` needed: `name_guest` has locked these matches and raised their versions.
        seats = entry.user.seats.filter(match__in=tournament.tables.values("match"))
        seats.update(given_name=name)
        accounts.refresh_pages(entry.user)


def _entry(tournament: Tournament, entry_id: int) -> Entry:
    if entry := tournament.entries.select_related("user").filter(pk=entry_id).first():
        return entry
    raise NoSuchPlayer
