"""What a live page is sent: whole fragments, which replace the elements with their ids."""

from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString

from accounts.models import User
from games.matches import deadlines
from games.matches.snapshots import Snapshot
from games.models import Match
from games.models.seat import BOT_NAMES
from games.table.board import Board, Player
from games.table.hand import hand_html
from games.table.parts import data_attributes, part, whole_table
from games.table.scenes import Scene


def fragments(scene: Scene, user: User | None, language: str) -> tuple[SafeString, ...]:
    """All that this viewer may see. Their seat is found afresh at every version."""
    seat = scene.snapshot.seat_of(user)
    return (
        stamps(user, scene.chat_version if seat else 0),
        _presence(scene, language),
        table_html(scene.snapshot, seat.index if seat else None, language),
    )


def stamps(user: User | None, chat_version: int = 0) -> SafeString:
    """When a stamp changes, the page fetches again the personal parts that follow it."""
    account = f"{user.pk}.{user.access_version}" if user else ""
    return SafeString(
        f'<i id="stamps" data-stamp-account="{account}" data-stamp-chat="{chat_version}"></i>'
    )


@lru_cache(maxsize=128)
def table_html(snapshot: Snapshot, seat: int | None, language: str) -> SafeString:
    with translation.override(language):
        if snapshot.match.first is None:
            return _waiting_room(snapshot, seat)
        board, facts = _shared(snapshot, language)
        return whole_table(facts, seat, board.seen_from(seat or 0), _dock(snapshot, seat, language))


def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


@lru_cache(maxsize=128)
def _shared(snapshot: Snapshot, language: str) -> tuple[Board, SafeString]:
    match, view = snapshot.match, snapshot.view(None)
    facts = _facts(snapshot)
    if not match.is_playing:
        view = replace(view, turn=None)
    elif view.turn is not None and match.deadline and match.turn_started_at:
        on_turn = snapshot.seats[view.turn]
        facts["turn"] = view.turn
        if seconds := deadlines.seconds_to_move(match, on_turn):
            facts |= {"clock": seconds, "deadline": milliseconds(match.deadline)}
        elif not snapshot.is_solo and not on_turn.played_by_bot:
            facts["idle-from"] = milliseconds(match.turn_started_at + deadlines.IDLE_AFTER)
    players = [Player.at(seat) for seat in snapshot.seats]
    return Board.of(view, players, snapshot.moved_by), data_attributes(facts)


def _facts(snapshot: Snapshot) -> dict[str, object]:
    match = snapshot.match
    # The panel needs fetching after any write but a move or a shift of the clock.
    # A third timeout is a move and a departure in one write, so departures count too.
    writes = match.version - match.move_count - match.clock_shifts
    others = f"{writes}.{sum(seat.has_left for seat in snapshot.seats)}"
    return {
        "state": Match.State.FINISHED if match.state == Match.State.CLOSED else match.state,
        "move": match.move_count,
        "version": match.version,
        "size": match.size,
        "stamp-panel": f"{match.state}.{others}",
    }


def _dock(snapshot: Snapshot, seat: int | None, language: str) -> SafeString:
    view = snapshot.view(seat)
    if not snapshot.match.is_playing or view.turn is None:
        return SafeString(f'<div class="dock">{part("prompt", language, over=True)}</div>')
    holds_cards = seat is not None and not snapshot.seats[seat].has_left
    waits = not holds_cards or seat != view.turn
    html: str = part("prompt", language, waits_for=snapshot.seats[view.turn].name if waits else "")
    if holds_cards:
        label = part("hand_label", language)
        html += f'<div class="hand" role="group" aria-label="{label}">{hand_html(view)}</div>'
        html += part("actions", language, waits=waits)
    return SafeString(f'<div class="dock">{html}</div>')


def _waiting_room(snapshot: Snapshot, seat: int | None) -> SafeString:
    match = snapshot.match
    context = {
        "facts": data_attributes(_facts(snapshot)),
        "match": match,
        "seats": snapshot.seats,
        "empty_seats": range(match.size - len(snapshot.seats)),
        "last_seat_id": max((one.pk for one in snapshot.seats), default=0),
        "me": seat,
        "is_host": seat is not None and snapshot.seats[seat].user_id == match.host_id,
        "levels": BOT_NAMES,
    }
    return SafeString(render_to_string("table/waiting.html", context).strip())


def _presence(scene: Scene, language: str) -> SafeString:
    present, people = scene.attendance.users, scene.snapshot.people
    away = " ".join(str(seat.index) for seat in people if seat.user_id not in present)
    watching = len(present) - sum(seat.user_id in present for seat in people)
    return part("presence", language, away=away, watching=watching + scene.attendance.strangers)
