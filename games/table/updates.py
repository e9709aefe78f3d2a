"""Renders a table for one viewer, as HTML fragments. Each replaces the element with its id."""

from collections.abc import Sequence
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
from games.table.frames import Blocks, Fragment
from games.table.hand import hand_on_turn, waiting_hand
from games.table.parts import ANY_NAME, data_attributes, part, with_name
from games.table.shared_phones import last_to_hold
from games.table.states import TableState
from khouki_site.common.releases import release


class Company(NamedTuple):
    """What a table shows of its seats, in one language. A move changes none of it."""

    players: list[Player]
    names: tuple[str, ...]  # As they are written in sentences.
    seat_of_user: dict[int | None, int]
    has_bots: bool


class Shared(NamedTuple):
    """The parts of a table that are the same for all its viewers in one language."""

    board: Board
    facts: SafeString
    turn: int | None  # None once the match is over.
    prompt: SafeString  # Says whose turn it is, or that the match is over.
    while_waiting: SafeString  # The buttons of a player who is not on turn.


def fragments(state: TableState, user: User | None, language: str) -> tuple[Fragment, ...]:
    """Render all that this viewer may see. Their seat is looked up each time, as it can change."""
    company = _company(state.snapshot, language)
    seat = company.seat_of_user.get(user.id) if user else None
    hears_bots = company.has_bots and (user is None or user.bot_remarks)
    return (
        version_markers(user, 0 if seat is None else state.chat_version),
        _presence(state, language),
        _remark(state.snapshot, language) if hears_bots else part("remark", language),
        table_for(state.snapshot, seat, language),
    )


def version_markers(user: User | None, chat_version: int = 0) -> SafeString:
    """Render `data-stamp-*` attributes. When one changes, htmx refetches a part of the page."""
    account = account_marker(user)
    return SafeString(
        f'<i id="stamps" data-stamp-account="{account}" data-stamp-chat="{chat_version}"></i>'
    )


def account_marker(user: User | None) -> str:
    """Return "user id@release.access_version". A page reloads if the user or release changes."""
    return f"{user.id}@{release()}.{user.access_version}" if user else f"@{release()}"


def table_for(snapshot: Snapshot, seat: int | None, language: str) -> Fragment:
    if snapshot.match.first is None:
        return _waiting_room(snapshot, seat, language)
    if seat is not None and snapshot.match.shared_phone:
        phone = snapshot.on_phone_with(snapshot.seats[seat])
        if len(phone) > 1:
            return _covered(snapshot, phone, language)
    return _table(snapshot, seat, _dock(snapshot, seat, language), language)


def uncovered_html(snapshot: Snapshot, seat: int, language: str) -> str:
    """Render a shared phone's table with one seat's hand, which is sent only on request."""
    return str(_table(snapshot, seat, _dock(snapshot, seat, language, by_name=True), language))


def milliseconds(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)


def _table(snapshot: Snapshot, seat: int | None, dock: Sequence[str], language: str) -> Blocks:
    shared = _shared(snapshot, language)
    return frames.table(shared.facts, seat, shared.board.seen_from(seat or 0), frames.dock(*dock))


def _dock(
    snapshot: Snapshot, seat: int | None, language: str, *, by_name: bool = False
) -> Sequence[str]:
    shared = _shared(snapshot, language)
    if shared.turn is None or seat is None or snapshot.seats[seat].has_left:
        return [shared.prompt]
    view = snapshot.view(seat)
    if seat != shared.turn:
        return shared.prompt, waiting_hand(view.hand, language), shared.while_waiting
    prompt = shared.prompt if by_name else part("prompt", language, mid_turn=view.in_mid_turn)
    return prompt, *hand_on_turn(view, language, snapshot.match.lesson_moves(view))


def _covered(snapshot: Snapshot, phone: list[Seat], language: str) -> Blocks:
    """Render a shared phone's table with a cover in place of the hand."""
    shared = _shared(snapshot, language)
    dock = [shared.prompt]
    if shared.turn is not None and not phone[0].has_left:
        if (on_turn := snapshot.seats[shared.turn]) in phone:
            name = _company(snapshot, language).names[shared.turn]
            dock += [part("cover", language, name=name, face=on_turn.face)]
        else:
            dock += [part("face_down", language), shared.while_waiting]
    return _table(snapshot, last_to_hold(snapshot, phone), dock, language)


@lru_cache(maxsize=32)
def _shared(snapshot: Snapshot, language: str) -> Shared:
    match, view, company = snapshot.match, snapshot.view(None), _company(snapshot, language)
    facts = _facts(snapshot)
    if not snapshot.has_chat:
        facts["no-chat"] = ""
    if match.is_playing and view.turn is not None:
        facts |= _turn_facts(snapshot, view.turn)
        prompt = with_name(part("prompt", language, waits_for=ANY_NAME), company.names[view.turn])
    else:
        view, prompt = replace(view, turn=None), part("prompt", language, over=True)
        facts["losers"] = " ".join(str(seat.index) for seat in snapshot.losers)
    board = Board.of(view, company.players, snapshot.moved_by, language)
    offers_speed = company.has_bots and snapshot.is_alone_with_bots and not match.fast_bots
    while_waiting = part("actions", language, waits=True, offers_speed=offers_speed)
    return Shared(board, data_attributes(facts), view.turn, prompt, while_waiting)


def _turn_facts(snapshot: Snapshot, turn: int) -> dict[str, object]:
    match, on_turn = snapshot.match, snapshot.seats[turn]
    if not (match.deadline and match.turn_started_at):
        return {}
    facts: dict[str, object] = {"turn": turn}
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
    return facts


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


def _company(snapshot: Snapshot, language: str) -> Company:
    cache: dict[str, Company] = snapshot.seats_cache
    if language not in cache:
        with translation.override(language):
            players = Player.all_at(snapshot.seats)
        cache[language] = Company(
            players=players,
            names=words.in_sentences(player.name for player in players),
            seat_of_user={seat.user_id: seat.index for seat in snapshot.people},
            has_bots=snapshot.has_bots,
        )
    return cache[language]


@lru_cache(maxsize=64)
def _waiting_room(snapshot: Snapshot, seat: int | None, language: str) -> SafeString:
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
    with translation.override(language):
        return SafeString(render_to_string("table/waiting.html", context).strip())


@lru_cache(maxsize=32)
def _presence(state: TableState, language: str) -> SafeString:
    snapshot, (present, strangers) = state.snapshot, state.attendance
    seated = _company(snapshot, language).seat_of_user
    absent = [seat for user, seat in seated.items() if user not in present]
    phones = (
        []
        if snapshot.match.is_slow
        else [snapshot.on_phone_with(snapshot.seats[seat]) for seat in absent]
    )
    away = " ".join(str(seat.index) for phone in phones for seat in phone)
    return part("presence", language, away=away, watching=len(present - seated.keys()) + strangers)


@lru_cache(maxsize=32)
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
