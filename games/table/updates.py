"""Renders a table for one viewer, as HTML fragments. Each replaces the element with its id."""

from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString

from accounts.models import User
from games.matches import deadlines
from games.matches.snapshots import Snapshot
from games.models import Match, Seat
from games.models.seat import BOT_NAMES
from games.table import frames, remarks, words
from games.table.board import Board, Player
from games.table.hand import actions_html, hand_html
from games.table.parts import data_attributes, part
from games.table.shared_phones import last_to_hold
from games.table.states import TableState
from khouki_site.common.releases import release


class Company(NamedTuple):
    players: list[Player]
    names: tuple[str, ...]  # As they are written in sentences.


def fragments(state: TableState, user: User | None, language: str) -> tuple[SafeString, ...]:
    """Render all that this viewer may see. Their seat is looked up each time, as it can change."""
    seat = state.snapshot.seat_of(user)
    hears_bots = state.snapshot.has_bots and (user is None or user.bot_remarks)
    return (
        version_markers(user, state.chat_version if seat else 0),
        _presence(state, language),
        _remark(state.snapshot, language) if hears_bots else part("remark", language),
        table_html(state.snapshot, seat.index if seat else None, language),
    )


def version_markers(user: User | None, chat_version: int = 0) -> SafeString:
    """Render `data-stamp-*` attributes. When one changes, htmx refetches a part of the page."""
    account = account_marker(user)
    return SafeString(
        f'<i id="stamps" data-stamp-account="{account}" data-stamp-chat="{chat_version}"></i>'
    )


def account_marker(user: User | None) -> str:
    """Return "user id@release.access_version". A page reloads if the user or release changes."""
    return f"{user.pk}@{release()}.{user.access_version}" if user else f"@{release()}"


@lru_cache(maxsize=128)
def table_html(snapshot: Snapshot, seat: int | None, language: str) -> SafeString:
    with translation.override(language):
        if snapshot.match.first is None:
            return _waiting_room(snapshot, seat)
        if seat is not None and snapshot.match.shared_phone:
            phone = snapshot.on_phone_with(snapshot.seats[seat])
            if len(phone) > 1:
                return _covered(snapshot, phone, language)
        return _table(snapshot, seat, _dock(snapshot, seat, language), language)


def uncovered_html(snapshot: Snapshot, seat: int, language: str) -> SafeString:
    """Render a shared phone's table with one seat's hand, which is sent only on request."""
    with translation.override(language):
        return _table(snapshot, seat, _dock(snapshot, seat, language, by_name=True), language)


def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


def _table(snapshot: Snapshot, seat: int | None, dock: str, language: str) -> SafeString:
    board, facts = _shared(snapshot, language)
    return frames.whole_table(facts, seat, board.seen_from(seat or 0), frames.dock(dock))


def _covered(snapshot: Snapshot, phone: list[Seat], language: str) -> SafeString:
    """Render a shared phone's table with a cover in place of the hand."""
    dock, turn = _dock(snapshot, None, language), snapshot.view(None).turn
    if snapshot.match.is_playing and turn is not None and not phone[0].has_left:
        if (on_turn := snapshot.seats[turn]) in phone:
            dock += part(
                "cover", language, name=_company(snapshot, language).names[turn], face=on_turn.face
            )
        else:
            dock += part("face_down", language) + _while_waiting(snapshot, language)
    return _table(snapshot, last_to_hold(snapshot, phone), dock, language)


@lru_cache(maxsize=128)
def _shared(snapshot: Snapshot, language: str) -> tuple[Board, SafeString]:
    match, view = snapshot.match, snapshot.view(None)
    facts = _facts(snapshot)
    if not snapshot.has_chat:
        facts["no-chat"] = ""
    if not match.is_playing:
        view = replace(view, turn=None)
        facts["losers"] = " ".join(str(seat.index) for seat in snapshot.losers)
    elif view.turn is not None and match.deadline and match.turn_started_at:
        on_turn = snapshot.seats[view.turn]
        facts["turn"] = view.turn
        if match.is_slow:
            pass  # A slow match's deadline is fetched separately, in the reader's time zone.
        elif seconds := deadlines.seconds_to_move(match, on_turn):
            facts |= {"clock": seconds, "deadline": milliseconds(match.deadline)}
            if on_turn.hurried_moves:
                facts["hurried"] = on_turn.hurried_moves
        elif not snapshot.is_solo and not on_turn.played_by_bot:
            facts["idle-from"] = milliseconds(match.turn_started_at + deadlines.IDLE_AFTER)
            if match.policy.part_of_an_evening:
                facts["away-from"] = milliseconds(match.turn_started_at + deadlines.AWAY_AFTER)
    players = _company(snapshot, language).players
    return Board.of(view, players, snapshot.moved_by), data_attributes(facts)


def _facts(snapshot: Snapshot) -> dict[str, object]:
    match = snapshot.match
    return {
        "state": Match.State.FINISHED if match.state == Match.State.CLOSED else match.state,
        "move": match.move_count,
        "version": match.version,
        "size": match.size,
        "ruleset": match.ruleset,
        **table_markers(snapshot),
    }


def table_markers(snapshot: Snapshot) -> dict[str, object]:
    """Return values whose change makes a page refetch its controls (the panel) or its deadline."""
    match = snapshot.match
    # Count the writes that can change the panel: all but moves and adjustments to the turn clock.
    # A third timeout saves a move and removes the player in one write, so count leavers too.
    writes = match.version - match.move_count - match.clock_shifts
    others = f"{writes}.{sum(seat.has_left for seat in snapshot.seats)}"
    found: dict[str, object] = {"stamp-panel": f"{match.state}.{others}"}
    if match.is_slow:
        found["stamp-deadline"] = match.version
    return found


def _dock(snapshot: Snapshot, seat: int | None, language: str, *, by_name: bool = False) -> str:
    view = snapshot.view(seat)
    if not snapshot.match.is_playing or view.turn is None:
        return part("prompt", language, over=True)
    holds_cards = seat is not None and not snapshot.seats[seat].has_left
    waits = not holds_cards or seat != view.turn
    name = _company(snapshot, language).names[view.turn] if waits or by_name else ""
    html: str = part("prompt", language, waits_for=name, mid_turn=view.in_mid_turn)
    if holds_cards:
        only = snapshot.match.lesson_moves(view)
        html += frames.hand(part("hand_label", language), hand_html(view, only))
        html += _while_waiting(snapshot, language) if waits else actions_html(view, only)
    return html


def _while_waiting(snapshot: Snapshot, language: str) -> SafeString:
    offers_speed = not snapshot.match.fast_bots and snapshot.is_alone_with_bots
    return part("actions", language, waits=True, offers_speed=offers_speed)


def _company(snapshot: Snapshot, language: str) -> Company:
    # A move reuses the Seat objects, and any other change copies them, so their ids are the key.
    return _company_at(snapshot.seats, language, *map(id, snapshot.seats))


@lru_cache(maxsize=1024)
def _company_at(seats: tuple[Seat, ...], *cache_key: object) -> Company:
    players = Player.all_at(seats)
    return Company(players, words.in_sentences(player.name for player in players))


def _waiting_room(snapshot: Snapshot, seat: int | None) -> SafeString:
    match = snapshot.match
    context = {
        "facts": data_attributes(_facts(snapshot)),
        "match": match,
        "seats": snapshot.seats,
        "empty_seats": range(match.size - len(snapshot.seats) - match.kept_seats),
        "last_seat_id": max((one.pk for one in snapshot.seats), default=0),
        "me": seat,
        "is_alone": snapshot.is_solo,
        "own_seats": [] if seat is None else snapshot.on_phone_with(snapshot.seats[seat]),
        "is_host": seat is not None and snapshot.seats[seat].user_id == match.host_id,
        "levels": BOT_NAMES,
    }
    return SafeString(render_to_string("table/waiting.html", context).strip())


@lru_cache(maxsize=128)
def _presence(state: TableState, language: str) -> SafeString:
    present, people = state.attendance.users, state.snapshot.people
    expected = () if state.snapshot.match.is_slow else people
    absent = [seat for seat in expected if seat.user_id not in present]
    away = " ".join(str(one.index) for seat in absent for one in state.snapshot.on_phone_with(seat))
    watching = len(present) - sum(seat.user_id in present for seat in people)
    return part("presence", language, away=away, watching=watching + state.attendance.strangers)


@lru_cache(maxsize=128)
def _remark(snapshot: Snapshot, language: str) -> SafeString:
    """Render what a bot says. During play its line is kept even when empty, so no pig moves."""
    match = snapshot.match
    if match.first is None:
        return part("remark", language)
    with translation.override(language):
        remark = remarks.latest(snapshot.view(None), snapshot.seats, since=match.practice_from or 0)
        if remark is None:
            return part("remark", language, shown=match.is_playing)
        bot, said = remark
        return part("remark", language, shown=True, name=bot.name, face=bot.face, words=said)
