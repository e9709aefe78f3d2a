"""Renders the table's element for one viewer. What viewers have in common is rendered once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import SafeString

from games.matches.snapshots import Snapshot
from games.models import Seat
from games.models.seat import BOT_NAMES
from games.table import facts, frames
from games.table.board import Board
from games.table.frames import Blocks, Fragment
from games.table.hand import hand_on_turn, waiting_hand
from games.table.lineups import lineup_of
from games.table.parts import ANY_NAME, data_attributes, part, with_name
from games.table.shared_phones import last_to_hold


class _SharedParts(NamedTuple):
    """The parts of a table that are the same for all its viewers in one language."""

    board: Board
    attributes: SafeString
    turn: int | None  # None once the match is over.
    prompt: SafeString  # Says whose turn it is, or that the match is over.
    waiting_buttons: SafeString  # The buttons of a player who is not on turn.


def table_for(snapshot: Snapshot, seat: int | None, language: str) -> Fragment:
    """Render the table as this seat sees it, or as a spectator does if `seat` is None."""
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


def _table(snapshot: Snapshot, seat: int | None, dock: Sequence[str], language: str) -> Blocks:
    shared = _shared(snapshot, language)
    return frames.table(
        shared.attributes, seat, shared.board.seen_from(seat or 0), frames.dock(*dock)
    )


def _dock(
    snapshot: Snapshot, seat: int | None, language: str, *, by_name: bool = False
) -> Sequence[str]:
    """Render what is below the board: the prompt, and a player's own hand and buttons."""
    shared = _shared(snapshot, language)
    if shared.turn is None or seat is None or snapshot.seats[seat].has_left:
        return [shared.prompt]
    view = snapshot.view(seat)
    if seat != shared.turn:
        return shared.prompt, waiting_hand(view.hand, language), shared.waiting_buttons
    prompt = shared.prompt if by_name else part("prompt", language, mid_turn=view.in_mid_turn)
    return prompt, *hand_on_turn(view, language, snapshot.match.lesson_moves(view))


def _covered(snapshot: Snapshot, phone: list[Seat], language: str) -> Blocks:
    """Render a shared phone's table with a cover in place of the hand."""
    shared = _shared(snapshot, language)
    dock = [shared.prompt]
    if shared.turn is not None and not phone[0].has_left:
        if (on_turn := snapshot.seats[shared.turn]) in phone:
            name = lineup_of(snapshot, language).names[shared.turn]
            dock += [part("cover", language, name=name, face=on_turn.face)]
        else:
            dock += [part("face_down", language), shared.waiting_buttons]
    return _table(snapshot, last_to_hold(snapshot, phone), dock, language)


@lru_cache(maxsize=32)
def _shared(snapshot: Snapshot, language: str) -> _SharedParts:
    match, view, lineup = snapshot.match, snapshot.view(None), lineup_of(snapshot, language)
    known = facts.of_match(snapshot)
    if not snapshot.has_chat:
        known["no-chat"] = ""
    if match.is_playing and view.turn is not None:
        known |= facts.of_turn(snapshot, view.turn)
        prompt = with_name(part("prompt", language, waits_for=ANY_NAME), lineup.names[view.turn])
    else:
        view, prompt = replace(view, turn=None), part("prompt", language, over=True)
        known["losers"] = " ".join(str(seat.index) for seat in snapshot.losers)
    board = Board.of(view, lineup.players, snapshot.moved_by, language)
    offers_speed = snapshot.is_alone_with_bots and not match.fast_bots
    waiting_buttons = part("actions", language, waits=True, offers_speed=offers_speed)
    return _SharedParts(board, data_attributes(known), view.turn, prompt, waiting_buttons)


@lru_cache(maxsize=64)
def _waiting_room(snapshot: Snapshot, seat: int | None, language: str) -> SafeString:
    match = snapshot.match
    context = {
        "facts": data_attributes(facts.of_match(snapshot)),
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
