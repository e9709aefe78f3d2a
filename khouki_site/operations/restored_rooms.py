"""After a restore, reapplies changes made to rooms since the backup. reapplying.py calls these.

Rooms in the two databases are paired by `reference`, as one id may belong to different rooms.
"""

from games.models import Member, Room, Seat
from games.rooms import membership, moderating
from games.rooms.changes import changing, changing_with_match
from games.rooms.events import link_revoked
from khouki_site.operations.replaced_data import ReplacedData


def doors_and_names(replaced: ReplacedData) -> int:
    """Reapply changes made since the backup to each room's link code, lock, name and closure."""
    door = ("code", "former_code", "locked", "closed_at")
    fields = ("reference", *door, "name", "named_by_id", "name_held_until")
    query, count = Room.objects.values_list(*fields), 0
    for values in set(replaced.rows(query)) - set(query):
        later = dict(zip(fields, values, strict=True))
        if later["named_by_id"] not in replaced.user_ids:
            later["named_by_id"] = None
        for before in Room.objects.filter(reference=later["reference"]):
            with changing(before.pk, even_if_closed=True) as roster:
                for name, value in later.items():
                    setattr(roster.room, name, value)
                if roster.room.code != before.code:
                    link_revoked.send(Room, room=roster.room)
            if later["closed_at"]:
                moderating.close(room_id=before.pk)
            count += 1
    return count


def removals(replaced: ReplacedData) -> int:
    removed = Member.objects.filter(status=Member.Status.REMOVED)
    query, count = removed.values_list("room__reference", "user_id", "joined_at"), 0
    for reference, user_id, joined_at in set(replaced.rows(query)) - set(query):
        room = Room.objects.filter(reference=reference).first()
        if room and user_id in replaced.user_ids:
            with changing_with_match(room.pk, even_if_closed=True) as roster:
                member, _is_new = room.members.update_or_create(
                    user_id=user_id, defaults={"joined_at": joined_at}
                )
                membership.take_out_of_the_game(roster, member, Seat.Departure.SENT_OFF)
                membership.take_out(roster, member, Member.Status.REMOVED)
            count += 1
    return count


def departures(replaced: ReplacedData) -> int:
    """Remove members who left after the backup, so that a restore does not let them back in.

    This also blanks any companion's name that has been erased since the backup.
    """
    inside = Member.objects.filter(status=Member.Status.INSIDE, bot="")
    query = inside.values_list("room__reference", "pk", "user_id")
    later = replaced.rows(query)
    rooms = set(replaced.rows(Room.objects.values_list("reference", flat=True)))
    rows = {(reference, pk) for reference, pk, _user_id in later}
    users = {(reference, user_id) for reference, _pk, user_id in later if user_id}
    count = 0
    for reference, pk, user_id in list(query):
        stays = (reference, pk) in rows or (reference, user_id) in users
        if reference in rooms and not stays and (member := inside.filter(pk=pk).first()):
            with changing(member.room_id, even_if_closed=True) as roster:
                membership.take_out(roster, member)
            count += 1
    erased = Member.objects.exclude(companion_of=None).filter(given_name="")
    for reference, pk in replaced.rows(erased.values_list("room__reference", "pk")):
        Member.objects.filter(room__reference=reference, pk=pk).update(given_name="")
    return count
