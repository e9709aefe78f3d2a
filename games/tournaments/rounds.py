"""The steps of a round: assigning seats, dealing each table, replacing absent players, and ending.

The caller holds the tournament's lock. Each step is short, so that it does not delay moves.
"""

from datetime import timedelta
from itertools import chain, count, groupby, islice
from operator import itemgetter
from random import SystemRandom

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts import blocks
from accounts.models import Sanction
from accounts.services import try_to_lock_users
from games.bots import Level
from games.inbox import services as inbox
from games.matches import endings, leaving
from games.matches.creation import creating, deal
from games.matches.seating import add_seat
from games.models import Origin, Presence, Seat
from games.models.bot_characters import CHARACTERS
from games.tournaments import points, results, seating
from games.tournaments.changes import set_stage
from games.tournaments.inbox_kinds import (
    EndedWithoutYou,
    LetBack,
    PlaceClaimed,
    SeatWaiting,
    StartsSoon,
)
from games.tournaments.models import BREAK, FEWEST_PLAYERS, Claim, Entry, Placing, Table, Tournament
from khouki_site.common.models import SiteControls
from khouki_site.common.refusals import Refused

Stage = Tournament.Stage

FIRST_CALL_AFTER = timedelta(seconds=3)  # Most players have reached their table by then.
ROLL_CALL_AFTER = timedelta(seconds=12)  # Players get this long before a bot takes their seat.
LONGEST_PUBLIC_ROUND = timedelta(minutes=20)  # Public rounds have no organiser to end them.
DEAL_PUT_OFF = timedelta(seconds=0.5)
TABLES_A_STEP = 8  # Matches changed per transaction. Kept low, as SQLite blocks moves meanwhile.
FEWEST_PUBLIC_TABLES = 2
FILLING_BOTS = [
    (level, number)
    for level in (Level.NORMAL, Level.EASY, Level.EXPERT)
    for number, _name in zip(count(1), CHARACTERS[level])
]


class TooFewPlayers(Refused):
    reason = _("It takes two to play. Wait until more have joined.")


def plan(tournament: Tournament) -> None:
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
        Placing(table_id=table.pk, entry_id=entry_id, round=table.round, index=index)
        for table, entry_ids in zip(tables, seated, strict=True)
        for index, entry_id in enumerate(entry_ids)
    )
    set_stage(tournament, Stage.DEALING, due_in=timedelta())


def deal_next_table(tournament: Tournament) -> None:
    if (table := tournament.tables.filter(match=None).first()) is None:
        set_stage(tournament, Stage.ARRIVING, due_in=FIRST_CALL_AFTER)
        return
    people = table.placings.exclude(entry__user=None).values_list("entry__user", flat=True)
    if not try_to_lock_users(list(people)):  # A ban or account deletion may hold a user's lock.
        tournament.due_at = timezone.now() + DEAL_PUT_OFF
        return
    entries = [placing.entry for placing in table.placings.select_related("entry__user")]
    banned = set(
        Sanction.objects.bans_in_force().filter(user__in=people).values_list("user", flat=True)
    )
    with creating(
        origin=Origin.TOURNAMENT,
        size=len(entries),
        public=tournament.is_public,
        clock=tournament.clock,
        ruleset=tournament.rules,
    ) as change:
        for entry in entries:
            add_seat(
                change,
                user=entry.user,
                given_name=entry.given_name,
                bot=entry.bot,
                bot_number=entry.bot_number,
            )
        deal(change)
        for seat, entry in zip(list(change.seats), entries, strict=True):
            if departure := _departure_since_the_plan(entry, banned):
                leaving.mark_as_left(change, seat, departure, excused=True)
    Table.objects.filter(pk=table.pk).update(match=change.match.pk)


def _departure_since_the_plan(entry: Entry, banned: set[int]) -> Seat.Departure | None:
    if entry.is_removed:
        return Seat.Departure.SENT_OFF
    if entry.user and (entry.user.is_deleted or entry.user.pk in banned):
        return Seat.Departure.REMOVED
    # Since seats were assigned, the player may have chosen to sit out, or have been withdrawn.
    return Seat.Departure.NO_SHOW if entry.is_away else None


def call_the_absent(tournament: Tournament) -> None:
    """Notify players who are not at their table yet. A page that they have open redirects to it."""
    absent = _absent_seats(tournament).order_by("match").values_list("match__code", "user")
    for code, seats in groupby(absent, key=itemgetter(0)):
        SeatWaiting.post(tournament, to=[user_id for _code, user_id in seats], table=code)
    tournament.due_at = timezone.now() + ROLL_CALL_AFTER - FIRST_CALL_AFTER


def call_the_roll(tournament: Tournament) -> None:
    """Give each absent player's seat to a bot, and notify the player."""
    absentees = sorted(set(_absent_seats(tournament).values_list("match", flat=True)))
    excused = filter(None, (leaving.excuse_no_shows(match_id=pk) for pk in absentees))
    by_table = list(islice(excused, TABLES_A_STEP))
    SeatWaiting.post(tournament, to=chain.from_iterable(by_table))
    if len(by_table) == TABLES_A_STEP:
        tournament.due_at = timezone.now()
    else:
        SeatWaiting.withdraw(tournament, to=_held_seats(tournament).values_list("user", flat=True))
        set_stage(tournament, Stage.PLAYING, LONGEST_PUBLIC_ROUND if tournament.is_public else None)


def call_time(tournament: Tournament) -> None:
    """End the round early, and delete any table that has not been dealt.

    One call ends at most `TABLES_A_STEP` matches. The `director` job calls again for the rest.
    """
    tournament.tables.filter(match=None).delete()
    playing = _matches_being_played(tournament)
    for match_id in playing[:TABLES_A_STEP]:
        # If `call_the_roll` has not run yet, absent players are still seated and could win points.
        absent = leaving.excuse_no_shows(match_id=match_id)
        endings.call_time(match_id=match_id)
        # The absent players may have had no time to arrive. Resetting `status_since` stops `close`
        # from marking them AWAY, which would leave them out of later rounds.
        unwarned = tournament.entries.filter(user__in=absent, status=Entry.Status.IN)
        unwarned.update(status_since=timezone.now())
    if len(playing) > TABLES_A_STEP:
        set_stage(tournament, Stage.PLAYING, due_in=timedelta())
    else:
        close(tournament)


def close(tournament: Tournament) -> None:
    """Close a round whose matches have all ended, then start a break or finish the tournament."""
    _mark_absent_players_away(tournament)
    SeatWaiting.withdraw(tournament)
    if tournament.has_rounds_to_come and not tournament.ended_by_moderator:
        take_a_break(tournament)
    else:
        _rank_and_finish(tournament)


def take_a_break(tournament: Tournament) -> None:
    set_stage(tournament, Stage.BREAK, due_in=BREAK)
    tournament.organiser_seen_at = tournament.stage_since


def finish(tournament: Tournament) -> None:
    """End the tournament early. A round in progress is cut short and becomes the last."""
    if tournament.is_in_a_round:
        tournament.rounds = tournament.round
        call_time(tournament)
    else:
        _rank_and_finish(tournament)


def _rank_and_finish(tournament: Tournament) -> None:
    set_stage(tournament, Stage.FINISHED, due_in=None)
    entries = list(tournament.entries.all())
    final = results.standings_of(tournament, entries, results.finished_tables(tournament))
    ranks = {standing.player: standing.rank for standing in final}
    for entry in entries:
        entry.final_rank = ranks.get(entry.pk)
    # This upsert is several times faster than bulk_update(), which builds an expression per row.
    Entry.objects.bulk_create(
        entries, update_conflicts=True, unique_fields=["id"], update_fields=["final_rank"]
    )
    Claim.objects.filter(entry__tournament=tournament).delete()
    inbox.withdraw(StartsSoon, SeatWaiting, PlaceClaimed, LetBack, about=tournament)
    unseated = tournament.entries.filter(status=Entry.Status.IN, placings=None).exclude(user=None)
    EndedWithoutYou.post(tournament, to=unseated.values_list("user", flat=True))


def _mark_absent_players_away(tournament: Tournament) -> None:
    gone = results.gone_this_round(tournament)
    gone.update(status=Entry.Status.AWAY, status_since=timezone.now())


def _held_seats(tournament: Tournament) -> QuerySet[Seat]:
    seats = Seat.objects.filter(match__in=_matches_being_played(tournament), left_at=None)
    return seats.exclude(user=None)


def _absent_seats(tournament: Tournament) -> QuerySet[Seat]:
    is_there = Presence.objects.filter(match=OuterRef("match"), user=OuterRef("user"))
    return _held_seats(tournament).exclude(Exists(is_there))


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
