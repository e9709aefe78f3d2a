"""Demo data for moderators: players who lose on purpose, staff notes and assigned cases."""

from datetime import timedelta
from random import Random

from django.db.models import F

from accounts.models import User
from games.bots import Level, choose_move
from games.bots.review.analysis import review_record
from games.matches import leaving, seating, snapshots, turns
from games.matches.creation import creating, deal
from games.models import DEFAULT_CLOCK, Match, Origin, StoredReview
from games.moderation.models import Action, Case
from games.moderation.services import decisions, hand_overs, notes, reports
from games.moderation.services.pairs import Pair
from games.moderation.services.subjects import ReportSubject
from games.ratings import MEETINGS_A_DAY
from games.review.worker import record_to_review
from games.rules import Exchange

MOVES_BEFORE_RESIGNING = 8  # Too few moves to win, but enough to estimate a player's skill.


def trade_wins(reporter: User) -> None:
    winner, loser = map(User.objects.create_user, ("قهرمان", "داداش قهرمان"))
    matches = [_throw(winner, loser) for _ in range(MEETINGS_A_DAY)]
    for match in matches[1:]:  # Leave one unanalysed, so a moderator can request its review.
        result = review_record(record_to_review(match)).to_json()
        StoredReview.objects.create(match=match, state=StoredReview.State.DONE, result=result)
    reports.report(
        reporter=reporter,
        player=loser,
        kind=Case.Kind.THROWING,
        match=matches[-1],
        note="هر بار چند حرکت می‌کند و انصراف می‌دهد.",
    )


def clear_a_pair(staff: User) -> None:
    pair = Pair.of(*map(User.objects.create_user, ("استاد بزرگ", "شاگرد کوچک")))
    for _ in range(MEETINGS_A_DAY):
        _throw(*pair.users)
    decisions.decide(
        staff=staff,
        subject=ReportSubject.of(pair),
        action=Action.CLEAR_PAIR,
        reason="تازه‌کار است و زود ناامید می‌شود.",
    )


def share_the_cases(moderator: User, administrator: User) -> None:
    waiting = Case.objects.open().order_by("pk")
    insult, name = (waiting.filter(kind=kind)[0] for kind in (Case.Kind.MESSAGE, Case.Kind.NAME))
    assert insult.subject is not None
    notes.write(staff=administrator, topic=insult.subject, text="بیشتر به تازه‌واردها گیر می‌دهد.")
    hand_overs.take(staff=administrator, case=name)
    hand_overs.pass_up(
        staff=moderator,
        case=waiting.filter(kind=Case.Kind.THROWING)[0],
        text="بازپخش را دیدم، ولی مطمئن نیستم. تو هم نگاهی بینداز.",
    )
    decisions.decide(
        staff=administrator,
        subject=ReportSubject.of(moderator),
        action=Action.WARN,
        reason="دلیل‌ها را طوری بنویس که بچه‌ها هم بفهمند.",
    )
    reports.mark_as_read(user=moderator, sanction_id=moderator.sanctions.get().pk)


def _throw(winner: User, loser: User) -> Match:
    with creating(origin=Origin.QUICK, size=2, public=True, clock=DEFAULT_CLOCK) as change:
        for user in (winner, loser):
            seating.add_seat(change, user=user)
        deal(change)
    row = Match.objects.filter(pk=change.match.pk)
    for number in range(MOVES_BEFORE_RESIGNING):
        snapshot = snapshots.load(row.get())
        turn = snapshot.view(None).turn
        assert turn is not None
        seat = snapshot.seats[turn]
        view, user = snapshot.view(seat.index), winner if seat.user == winner else loser
        move = choose_move(Level.NORMAL, view, Random()) if user == winner else Exchange(view.hand)
        turns.make_move(match_id=change.match.pk, user=user, number=number, move=move)
    leaving.resign(match_id=change.match.pk, user=loser)
    row.update(started_at=F("started_at") - timedelta(seconds=20), version=F("version") + 1)
    return row.get()
