"""Finished matches to replay and review, and reviews without the wait."""

from random import Random

from games.bots import Level, choose_move
from games.bots.review.analysis import review_record
from games.bots.sight import winning_move
from games.matches import endings
from games.models import StoredReview
from games.review.worker import record_to_review
from games.rules import Exchange
from tests.matches import dealt, now_at, play_out, step


def ended_after(moves, *users, **table):
    match = dealt(*users, **table)
    for _ in range(moves):
        step(match)
    endings.end_by_moderator(match_id=match.pk)
    return now_at(match).match


def with_a_missed_win(*users, **table):
    """A finished match, the number of the move that threw a win away, and the winning move."""
    match = dealt(*users, **table)
    while True:
        snapshot = now_at(match)
        view = snapshot.view(snapshot.view(None).turn)
        if winning := winning_move(view):
            step(match, Exchange(view.hand))
            return play_out(match), len(view.history) + 1, winning
        step(match)


def miss_wins(match, times, *, seat=0):
    """Play a match out. The seat plays as the expert would, except that it throws away its first
    few wins. The others only exchange. Gives the numbers of the moves that missed a win."""
    missed = []
    while (snapshot := now_at(match)).match.is_playing:
        view = snapshot.view(snapshot.view(None).turn)
        move = Exchange(view.hand[:1])
        if view.seat == seat and winning_move(view) and len(missed) < times:
            missed.append(len(view.history) + 1)
            move = Exchange(winning_move(view).cards)
        elif view.seat == seat:
            move = choose_move(Level.EXPERT, view, Random(0))
        step(match, move)
    return missed


def reviewed(match):
    review = review_record(record_to_review(match))
    done = {"state": StoredReview.State.DONE, "result": review.to_json()}
    StoredReview.objects.update_or_create(match_id=match.pk, defaults=done)
    return review
