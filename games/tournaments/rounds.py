"""A round's life: its plan, the deal of each table, the roll call, and its end.

The caller holds the tournament's lock. Each step is short, so that none holds up a move.
"""

from datetime import timedelta
from itertools import count
from random import SystemRandom

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import blocks
from accounts.models import Sanction
from games.bots import Level
from games.inbox import services as inbox
from games.matches import endings, leaving
from games.matches.creation import creating, deal
from games.matches.seating import add_seat
from games.models import Origin, Presence, Seat
from games.models.bot_characters import CHARACTERS
from games.tournaments import points, results, seating
from games.tournaments.changes import set_stage
from games.tournaments.inbox_kinds import SeatWaiting
from games.tournaments.models import BREAK, FEWEST_PLAYERS, Claim, Entry, Placing, Table, Tournament
from khouki_site.common.models import SiteControls
from khouki_site.common.refusals import Refused

Stage = Tournament.Stage

ROLL_CALL_AFTER = timedelta(seconds=12)  # Time for a page to get from one table to the next.
LONGEST_PUBLIC_ROUND = timedelta(minutes=20)  # There is no organiser to call time.
FEWEST_PUBLIC_TABLES = 2
FILLING_BOTS = [
    (level, number)
    for level in (Level.NORMAL, Level.EASY, Level.EXPERT)
    for number, _name in zip(count(1), CHARACTERS[level])
]


class TooFewPlayers(Refused):
    reason = _("It takes two to play. Wait until more have joined.")


def plan(tournament: Tournament) -> None:
    """Store the next round's tables and seats."""
    SiteControls.current().ensure_matches_may_start()
    if tournament.is_public:
        _fill_with_bots(tournament)
    ready = list(_ready(tournament))
    if len(ready) < FEWEST_PLAYERS:
        raise TooFewPlayers
    played = results.finished_tables(tournament)
    standings = points.standings([entry.pk for entry in ready], played)
    seated = seating.seat_round(
        {standing.player: standing.rank for standing in standings},
        size=tournament.size,
        allowed=tournament.rules.seat_counts,
        earlier_tables=played,
        apart=_kept_apart(ready),
        random=SystemRandom(),
    )
    tournament.round += 1
    tables = Table.objects.bulk_create(
        Table(tournament=tournament, round=tournament.round, number=number)
        for number in range(1, len(seated) + 1)
    )
    Placing.objects.bulk_create(
        Placing(table=table, entry_id=entry_id, round=table.round, index=index)
        for table, entry_ids in zip(tables, seated, strict=True)
        for index, entry_id in enumerate(entry_ids)
    )
    set_stage(tournament, Stage.DEALING, due_in=timedelta())


def deal_next_table(tournament: Tournament) -> None:
    if (table := tournament.tables.filter(match=None).first()) is None:
        set_stage(tournament, Stage.ARRIVING, due_in=ROLL_CALL_AFTER)
        return
    entries = [placing.entry for placing in table.placings.select_related("entry__user")]
    with creating(
        origin=Origin.TOURNAMENT,
        size=len(entries),
        public=tournament.is_public,
        clock=tournament.clock,
        ruleset=tournament.rules,
    ) as change:
        for entry in entries:
            add_seat(change, user=entry.user, bot=entry.bot, bot_number=entry.bot_number)
        deal(change)
        for seat, entry in zip(list(change.seats), entries, strict=True):
            if entry.is_removed:  # Since the plan was made.
                leaving.mark_as_left(change, seat, Seat.Departure.SENT_OFF, excused=True)
    Table.objects.filter(pk=table.pk).update(match=change.match.pk)


def call_the_roll(tournament: Tournament) -> None:
    """Give each no-show's seat to a bot, and tell them."""
    missing = [
        user_id
        for match_id in _matches_with_absentees(tournament)
        for user_id in leaving.excuse_no_shows(match_id=match_id)
    ]
    SeatWaiting.post(tournament, to=missing)
    set_stage(tournament, Stage.PLAYING, LONGEST_PUBLIC_ROUND if tournament.is_public else None)


def call_time(tournament: Tournament) -> None:
    """End the round's matches. A table that was not dealt yet is dropped."""
    tournament.tables.filter(match=None).delete()
    for match_id in _matches_being_played(tournament):
        endings.call_time(match_id=match_id)


def close(tournament: Tournament) -> None:
    """After the round's last match."""
    _leave_out_the_gone(tournament)
    SeatWaiting.withdraw(tournament)
    if tournament.has_rounds_to_come:
        take_a_break(tournament)
    else:
        finish(tournament)


def take_a_break(tournament: Tournament) -> None:
    set_stage(tournament, Stage.BREAK, due_in=BREAK)
    tournament.organiser_seen_at = tournament.stage_since


def finish(tournament: Tournament) -> None:
    """End it now, calling time on any round under way."""
    call_time(tournament)
    _leave_out_the_gone(tournament)  # A round may yet be added.
    set_stage(tournament, Stage.FINISHED, due_in=None)
    entries = list(tournament.entries.all())
    final = results.standings_of(tournament, entries, results.finished_tables(tournament))
    ranks = {standing.player: standing.rank for standing in final}
    for entry in entries:
        entry.final_rank = ranks.get(entry.pk)
    Entry.objects.bulk_update(entries, ["final_rank"])
    Claim.objects.filter(entry__tournament=tournament).delete()
    inbox.withdraw(about=tournament)


def _leave_out_the_gone(tournament: Tournament) -> None:
    """Those who were gone by their match's end miss the next round."""
    gone = results.gone_this_round(tournament)
    gone.update(status=Entry.Status.AWAY, status_since=timezone.now())


def _matches_with_absentees(tournament: Tournament) -> list[int]:
    """Spares the other tables a write, which would make their pages fetch their panels."""
    is_there = Presence.objects.filter(match=OuterRef("match"), user=OuterRef("user"))
    seats = Seat.objects.filter(match__in=_matches_being_played(tournament), user__isnull=False)
    return sorted(set(seats.exclude(Exists(is_there)).values_list("match", flat=True)))


def _matches_being_played(tournament: Tournament) -> list[int]:
    tables = tournament.tables.filter(is_over=False, match__isnull=False).order_by("match_id")
    return list(tables.values_list("match", flat=True))


def _ready(tournament: Tournament) -> QuerySet[Entry]:
    banned = Sanction.objects.bans_in_force().filter(user=OuterRef("user"))
    return tournament.entries.filter(~Exists(banned), status=Entry.Status.IN)


def _fill_with_bots(tournament: Tournament) -> None:
    ready = list(_ready(tournament))
    bots = sum(bool(entry.bot) for entry in ready)
    if bots == len(ready):
        raise TooFewPlayers
    missing = max(FEWEST_PUBLIC_TABLES * tournament.size - len(ready), 0)
    Entry.objects.bulk_create(
        Entry(tournament=tournament, bot=level.value, bot_number=number)
        for level, number in FILLING_BOTS[bots : bots + missing]
    )


def _kept_apart(entries: list[Entry]) -> dict[int, set[int]]:
    entry_of = {entry.user_id: entry.pk for entry in entries if entry.user_id}
    return {
        entry_of[user_id]: {entry_of[other] for other in others & entry_of.keys()}
        for user_id, others in blocks.kept_apart(list(entry_of)).items()
        if user_id in entry_of
    }
