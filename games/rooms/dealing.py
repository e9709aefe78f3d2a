"""Moving a room from one game to the next."""

from datetime import datetime, timedelta

from django.utils.translation import gettext_lazy as _

from accounts import services as accounts
from accounts.models import Sanction, User
from accounts.sanctions import ensure_may_play
from games.matches import endings, seating
from games.matches.changes import Change
from games.matches.changes import changing as changing_match
from games.matches.creation import creating, deal
from games.matches.refusals import NotHost, NotPlaying
from games.models import Match, Member, Origin
from games.rooms import calls, membership, scores
from games.rooms.changes import changing, changing_with_match
from games.rooms.roster import Roster
from khouki_site.common.limits import RateLimit
from khouki_site.common.marked_names import MarkedName
from khouki_site.common.refusals import Refused, TryAgain

DEALS = RateLimit("room-deals", 120, 3600)
# This long after a game, any player may deal the next, so that an idle host holds nobody up.
PATIENCE = timedelta(seconds=45)
# The same wait for a room's first game, or its first after LONG_PAUSE. It runs from when the last
# player got ready, and is longer because the host may be expecting more people.
PATIENCE_AT_FIRST = timedelta(minutes=5)


def answer(*, room_id: int, user: User, wish: Member.Wish, games_seen: int | None = None) -> None:
    """Record whether the user plays or watches next, and deal if nobody else is awaited."""
    ensure_may_play(user)
    with changing(room_id) as roster:
        member = roster.require_member(user)
        if _is_late(roster, games_seen) and member.last_game == roster.room.games:
            return  # This tap was meant for the game that they have just been dealt into.
        membership.set_wish(roster, member, wish)
        _deal_if_all_set(roster)


def go_on(*, room_id: int, user: User) -> None:
    """Deal if nobody is awaited any more, as when they have left. Pages post this automatically."""
    with changing(room_id) as roster:
        roster.require_member(user)
        _deal_if_all_set(roster)


def start(
    *,
    room_id: int,
    user: User,
    only_watches: bool = False,
    games_seen: int | None = None,
    seats_seen: int | None = None,
) -> None:
    """Deal to those who are there and ready. Dealing twice is harmless."""
    ensure_may_play(user)
    with changing(room_id) as roster:
        member = roster.require_member(user)
        if roster.is_playing or _is_late(roster, games_seen):
            return
        membership.set_wish(roster, member, Member.Wish.WATCH if only_watches else Member.Wish.PLAY)
        if not may_deal(roster, member):
            raise NotHost
        if not roster.has_enough_players:
            raise Refused(_("It takes two to play. Invite someone, or add a bot."))
        if seats_seen and len(roster.line_up) < seats_seen:
            raise Refused(_("Someone has just left the table. Have another look."))
        if not _lock_players(roster):
            raise TryAgain
        _deal(roster)


def end_deserted_game(*, room_id: int, user: User) -> None:
    with changing_with_match(room_id) as roster:
        if not roster.may_set_up(roster.require_member(user)):
            raise NotHost
        if not (roster.room.match_id and roster.is_playing):
            raise NotPlaying
        if not is_deserted(roster):
            raise Refused(_("Someone is still playing this game."))
        with changing_match(roster.room.match_id) as change:
            endings.end(change, Match.EndReason.ABANDONED)


def is_all_set(roster: Roster) -> bool:
    """Whether to deal the next game automatically, which is done only after a recent game."""
    is_between_games = roster.room.match_on_show is not None and not roster.is_playing
    return is_between_games and roster.has_enough_players and not awaited(roster)


def awaited(roster: Roster) -> list[Member]:
    """Members whom the deal waits for: those yet to choose play or watch, or just asked to come."""
    there = (one for one in roster.users if roster.is_there(one) and roster.has_sat_down(one))
    undecided = [member for member in there if not member.wish]
    return undecided + [one for one in calls.on_their_way(roster) if one not in undecided]


def may_deal(roster: Roster, member: Member) -> bool:
    ends = patience_ends(roster)
    return roster.may_set_up(member) or (ends is not None and ends <= roster.now)


def patience_ends(roster: Roster) -> datetime | None:
    """When any member may deal without the host or, in a game, when it may count as deserted."""
    if match := roster.room.match_on_show:
        since = match.ended_at or match.turn_started_at
        return since + PATIENCE if since else None
    if roster.host and not roster.has_sat_down(roster.host):
        return roster.now
    sat_down = [member.wished_at for member in roster.line_up if member.wished_at]
    return max(sat_down) + PATIENCE_AT_FIRST if sat_down else None


def is_deserted(roster: Roster) -> bool:
    """Whether the game under way has stood still for a while, and no player has it in view."""
    match, ends = roster.room.match, patience_ends(roster)
    return bool(match and ends and ends <= roster.now and has_no_players(roster))


def has_no_players(roster: Roster) -> bool:
    if not (match := roster.room.match) or not match.is_playing:
        return False
    players = match.seats.filter(left_at=None).values_list("user", flat=True)
    return roster.connected.isdisjoint(players)


def _is_late(roster: Roster, games_seen: int | None) -> bool:
    return games_seen is not None and games_seen < roster.room.games


def _lock_players(roster: Roster) -> bool:
    """Lock the players' user rows. Return False if any is already locked, or is banned."""
    players = [one.user_id for one in roster.line_up if one.user_id]
    bans = Sanction.objects.bans_in_force().filter(user__in=players)
    return accounts.try_to_lock_users(players) and not bans.exists()


def _deal_if_all_set(roster: Roster) -> None:
    if is_all_set(roster) and _lock_players(roster):
        _deal(roster)


def _deal(roster: Roster) -> None:
    room, players = roster.room, roster.line_up
    DEALS.hit(room.pk)
    if not room.has_evening or scores.has_podium(roster):
        scores.start_afresh(roster)
    with creating(
        origin=Origin.ROOM, size=len(players), clock=room.clock, ruleset=room.rules
    ) as change:
        change.set(room_id=room.pk)
        for member in players:
            _seat(change, roster, member)
        deal(change)
    room.match, room.games, room.played_at = change.match, room.games + 1, roster.now
    room.members.filter(pk__in=[member.pk for member in players]).update(
        wish="", wished_at=roster.now, kept_until=None, youngest=False, last_game=room.games
    )


def _seat(change: Change, roster: Roster, member: Member) -> None:
    holder = next((one for one in change.seats if one.member_id == member.companion_of_id), None)
    seating.add_seat(
        change,
        member_id=member.pk,
        user=member.user,
        bot=member.bot,
        bot_number=member.bot_number,
        companion_of_id=holder.pk if holder else None,
        given_name=member.given_name,
        avatar=member.spare_face or member.avatar,
        youngest=member.youngest,
        earlier_wins=member.evening_wins,
        hides_guest_mark=not isinstance(roster.name_of(member), MarkedName),
    )
