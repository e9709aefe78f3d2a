"""Turns an uploaded match record into a replay. Nothing is stored: the page carries the record."""

from dataclasses import replace
from io import BufferedReader, BytesIO
from typing import Any

from django.core import signing

from accounts.models.user import GIVEN_AVATARS
from games.models import Match, Seat, StoredMove
from games.models.seat import BOT_NAMES
from games.replays.timeline import Replay, replay_of
from games.rules.files import read_file
from games.rules.record import Ending, Player, Record
from khouki_site.common.refusals import Invalid
from khouki_site.common.typed_text import as_typed

LARGEST_FILE = 512 * 1024  # Twice the longest record that the site can write.
LONGEST_NAME = 40
_SALT = "games.replays.opening"


def read(content: bytes) -> Record:
    """Parse an uploaded record, dropping the data that a replay does not show. Raises BadRecord."""
    record = read_file(BufferedReader(BytesIO(content)))
    return replace(
        record,
        players=tuple(map(_shown_player, record.players)),
        seed=None,
        moves=tuple(
            replace(made, at=None, by=made.by if made.by in StoredMove.By.values else None)
            for made in record.moves
        ),
        ended=_credible_ending(record),
    )


def pack(record: Record) -> str:
    """Compress a record for the page to post back. Even the longest fits in an ordinary request.

    The result is signed, so that the site never decompresses untrusted data.
    """
    return signing.Signer(salt=_SALT).sign_object(record.to_json(), compress=True)


def unpack(packed: str) -> dict[str, Any]:
    try:
        return dict(signing.Signer(salt=_SALT).unsign_object(packed))
    except signing.BadSignature:
        raise Invalid from None


def as_replay(record: Record) -> Replay:
    """Build a Replay from a record, using Match and Seat instances that are never saved."""
    ended = record.ended
    reason = ended.reason if ended else ""
    match = Match(
        code="", end_reason=reason, ruleset=record.ruleset.name, practice_from=record.practice_from
    )
    seats = tuple(
        Seat(
            index=index,
            given_name=player.name,
            bot=player.bot or "",
            bot_number=1 + sum(other.bot == player.bot for other in record.players[:index]),
            avatar=GIVEN_AVATARS[index],
            place=ended.places[index] if ended and ended.places else None,
        )
        for index, player in enumerate(record.players)
    )
    moved_by = tuple(made.by or "" for made in record.moves)
    return replay_of(record.games(), moved_by, match, seats, absences={})


def _shown_player(player: Player) -> Player:
    name = as_typed(player.name.strip()[: 10 * LONGEST_NAME])[:LONGEST_NAME]
    return Player(name, player.bot if player.bot in BOT_NAMES else None)


def _credible_ending(record: Record) -> Ending | None:
    """The record's ending, corrected to agree with its moves. The parser does not check `ended`."""
    game, seats = record.replay(), range(len(record.players))
    reason, places = (record.ended.reason, record.ended.places) if record.ended else ("", None)
    if not (places and len(places) == len(seats) and all(at - 1 in seats for at in places)):
        places = None
    if game.winner is not None:
        # The winning seat ranks first, unless its player had left and a bot won in their place.
        # So use the file's ranking only if a bot made the last move.
        if not (places and record.moves[-1].by == StoredMove.By.BOT):
            places = tuple(1 if seat == game.winner else 2 for seat in seats)
        return Ending(Match.EndReason.WON, places)
    if game.over:
        return Ending(Match.EndReason.MOVE_LIMIT)
    if reason in (Match.EndReason.LEFT, Match.EndReason.TIME):
        return Ending(reason, places)
    is_cut_off = reason in (Match.EndReason.ABANDONED, Match.EndReason.MODERATOR)
    return Ending(reason) if is_cut_off else None
