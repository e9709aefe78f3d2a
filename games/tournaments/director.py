"""The job that advances tournaments. Every process runs it; a row lock stops duplicate steps."""

from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone

from accounts.models import Sanction
from games.models import Presence
from games.tournaments import rounds, schedule
from games.tournaments.changes import changing
from games.tournaments.models import Tournament
from khouki_site.common import lanes, sql
from khouki_site.common.isolation import isolated
from khouki_site.common.refusals import Refused

Stage = Tournament.Stage

LOOKS_AGAIN_AFTER = timedelta(seconds=5)
LATE = timedelta(seconds=3)  # A step that is more overdue than this means an outage or overload.
ORGANISER_GONE_AFTER = timedelta(minutes=1)
# How long a tournament waits for a round that cannot start, before it finishes.
PRIVATE_PATIENCE, PUBLIC_PATIENCE = timedelta(days=1), timedelta(minutes=15)


class _NotDue(Exception):
    pass


async def run_due() -> None:
    for pk in await lanes.UPDATES.run(due):
        with isolated("Cannot move tournament %s on", pk):
            while await lanes.write_in_background(partial(take_step, pk)):
                pass


def due() -> list[int]:
    """Return the tournaments whose time has come, or whose round has no match left to finish."""
    ready = f"""
        SELECT id FROM tournaments_tournament AS t WHERE stage IN {sql.slots(Tournament.UNFINISHED)}
        AND (due_at <= %s OR stage IN (%s, %s) AND NOT EXISTS
            (SELECT 1 FROM tournaments_table WHERE tournament_id = t.id AND NOT is_over))
    """
    rows = sql.select(ready, *Tournament.UNFINISHED, timezone.now(), Stage.ARRIVING, Stage.PLAYING)
    return [pk for (pk,) in rows]


def take_step(tournament_id: int) -> bool:
    """Run the tournament's next step if it is due. Return True if another is due immediately."""
    with suppress(_NotDue, Tournament.DoesNotExist), changing(tournament_id) as tournament:
        now = timezone.now()
        is_being_played = tournament.stage in (Stage.ARRIVING, Stage.PLAYING)
        if is_being_played and not tournament.tables.filter(is_over=False).exists():
            rounds.close(tournament)
        elif tournament.due_at and tournament.due_at <= now:
            try:
                with transaction.atomic():
                    _act(tournament, now)
            except Refused:  # The round cannot start: too few players, or matches are paused.
                _wait_or_give_up(tournament, now)
        else:
            raise _NotDue
        return tournament.due_at is not None and tournament.due_at <= timezone.now()
    return False


def _act(tournament: Tournament, now: datetime) -> None:
    match tournament.stage:
        case Stage.OPEN if tournament.is_public:
            schedule.remind_or_start(tournament, now)
        case Stage.OPEN:  # The organiser never started the tournament.
            rounds.finish(tournament)
        case Stage.DEALING:
            rounds.deal_next_table(tournament)
        case Stage.ARRIVING if tournament.due_at and now - tournament.due_at > LATE:
            # The server was down or overloaded, so let players reconnect before bots replace them.
            tournament.due_at = now + rounds.ROLL_CALL_AFTER
        case Stage.ARRIVING if (
            tournament.due_at == tournament.stage_since + rounds.FIRST_CALL_AFTER
        ):
            # ARRIVING has two steps, told apart by `due_at`. This one notifies absent players, and
            # the next gives their seats to bots.
            rounds.call_the_absent(tournament)
        case Stage.ARRIVING:
            rounds.call_the_roll(tournament)
        case Stage.PLAYING:
            rounds.call_time(tournament)
        case Stage.BREAK if tournament.manual and _has_its_organiser(tournament, now):
            _wait_or_give_up(tournament, now)
        case Stage.BREAK:
            rounds.plan(tournament)


def _has_its_organiser(tournament: Tournament, now: datetime) -> bool:
    banned = Sanction.objects.bans_in_force().values("user")
    if Presence.objects.filter(user=tournament.organiser_id).exclude(user__in=banned).exists():
        tournament.organiser_seen_at = now
    return now - tournament.organiser_seen_at < ORGANISER_GONE_AFTER


def _wait_or_give_up(tournament: Tournament, now: datetime) -> None:
    patience = PUBLIC_PATIENCE if tournament.is_public else PRIVATE_PATIENCE
    if now - max(tournament.stage_since, tournament.starts_at or tournament.stage_since) < patience:
        tournament.due_at = now + LOOKS_AGAIN_AFTER
    else:
        schedule.repeat(tournament)
        rounds.finish(tournament)
