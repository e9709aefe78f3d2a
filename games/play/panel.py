"""Template context for the parts of a match page that differ by user: controls, menu and result."""

from typing import Any

from accounts import blocks
from accounts.models import User
from games import ratings
from games.climbing import awards
from games.lobby import rematch
from games.matches import handovers, hosting, leaving, seating, tables
from games.models import Match, Rating, RatingChange, Seat, SeatRequest
from games.models.rating import POOL
from games.table.states import TableState


def panel_context(state: TableState, user: User | None) -> dict[str, Any]:
    return table_context(state, user) | badges_context(state, user)


def badges_context(state: TableState, user: User | None) -> dict[str, Any]:
    """The badges earned in this match. It is costly, so a room's page fetches it separately."""
    return {"new_badges": awards.after_match(snapshot=state.snapshot, user=user)} if user else {}


def table_context(state: TableState, user: User | None) -> dict[str, Any]:
    snapshot = state.snapshot
    match, seat = snapshot.match, snapshot.seat_of(user)
    context: dict[str, Any] = {
        "match": match,
        "seat": seat,
        "seats": snapshot.seats,
        "host": next((other for other in snapshot.people if other.user_id == match.host_id), None),
        "has_room": len(snapshot.seats) < match.size,
        "has_chat": snapshot.has_chat,
        "has_bots": snapshot.has_bots,
        "present": state.attendance.users,
        "blocked": blocks.blocked_by(user) if user else (),
        "friend_ids": user.friendships.values_list("friend", flat=True) if user else (),
        **_seat_requests(state, user),
    }
    if match.is_waiting and user:
        context |= _before_the_deal(state, user)
    elif match.is_playing:
        context |= _during_play(state, user)
        context["ratings"] = _ratings(snapshot.seats) if match.rated else []
    elif match.is_finished:
        context |= _result(match, snapshot.seats) | {"losers": snapshot.losers}
        if user and seat and match.policy.rated:
            enough = ratings.met_enough(user.pk)
            context["met_enough"] = [one for one in snapshot.seats if one.user_id in enough]
        if user and seat and match.policy.rematch:
            context["no_rematch"] = rematch.obstacle(snapshot, user)
            context["offer"] = rematch.offer(match, user)
    return context


def _seat_requests(state: TableState, user: User | None) -> dict[str, Any]:
    snapshot, present = state.snapshot, state.attendance.users
    claimable = handovers.claimable(snapshot)
    asked = SeatRequest.objects.filter(seat__in=claimable).select_related("seat__user", "user")
    if not user:
        return {"claimable": claimable}
    if not snapshot.seat_of(user):
        return {
            "claimable": claimable,
            "own_request": asked.filter(user=user).last(),
            "lost_seat": handovers.lost_seat(snapshot.match, user),
        }
    unanswered = list(asked.filter(refused=False))
    return {
        "has_requests": bool(unanswered),
        "seat_requests": [
            one for one in unanswered if handovers.may_decide(snapshot, one.seat, user, present)
        ],
    }


def _before_the_deal(state: TableState, user: User) -> dict[str, Any]:
    snapshot, match = state.snapshot, state.snapshot.match
    if not snapshot.seat_of(user):
        return {"removed": seating.was_removed(match, user)}
    context: dict[str, Any] = {"awaited": rematch.awaited(snapshot)}
    if user.pk == match.host_id:
        context["readmittable"] = blocks.without_blocked(tables.removed_from(match), by=user)
    else:
        context["is_invited"] = True
        context["stands_in"] = hosting.stands_in(snapshot, user, state.attendance.users)
        left_out = hosting.left_out(snapshot)
        context["dealt_in"] = [seat for seat in snapshot.seats if seat not in left_out]
    return context


def _during_play(state: TableState, user: User | None) -> dict[str, Any]:
    snapshot = state.snapshot
    if not user or not (seat := snapshot.seat_of(user)):
        has_accounts = any(one.user and one.user.is_registered for one in snapshot.seats)
        return {"could_sign_in": has_accounts and not (user and user.is_registered)}
    if seat.departure == Seat.Departure.REMOVED:
        return {"banned": user.sanctions.bans_in_force().exists()}
    return {
        "ending_if_resigned": leaving.ending_without(snapshot, seat),
        "shares_phone": len(snapshot.on_phone_with(seat)) > 1,
        "sets_pace": snapshot.is_alone_with_bots,
    }


def _ratings(seats: tuple[Seat, ...]) -> list[Rating]:
    """The registered players' ratings. An unrated player gets an unsaved default Rating."""
    users = [seat.user_id for seat in seats if seat.user and seat.user.is_registered]
    stored = {one.user_id: one for one in Rating.objects.filter(user__in=users, pool=POOL)}
    return [stored.get(user) or Rating(user_id=user) for user in users if user]


def _result(match: Match, seats: tuple[Seat, ...]) -> dict[str, Any]:
    changes = RatingChange.objects.filter(entry__match=match.pk).select_related("entry")
    by_user = {change.user_id: change for change in changes.order_by("pk")} if match.rated else {}
    annulled = any(change.entry.is_annulment for change in by_user.values())
    return {
        "standings": [
            (seat, None if annulled else by_user.get(seat.user_id or 0))
            for seat in sorted(seats, key=lambda seat: seat.place or 0)
        ],
        "winners": [seat for seat in seats if seat.place == 1],
        "annulled": annulled,
    }
