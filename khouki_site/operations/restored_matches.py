"""Ends the matches that were live at a backup and may have gone on after it.

A finished match's record shows its seed, and any later move shows cards. To play on from the
backup would deal cards that are known.
"""

from contextlib import suppress

from django.db.models import F

from games.matches import endings
from games.matches.changes import changing
from games.models import Match
from games.tournaments.models import Placing
from khouki_site.operations.replaced_data import ReplacedData, Unreadable

VERSION_GAP = 1_000_000  # An open page has seen later versions, and must not take this for one.


def end_exposed(replaced: ReplacedData | None, *, old_site_stopped: bool) -> int:
    """Return how many matches were ended."""
    still_secret = _verdicts(replaced) if replaced and not replaced.is_older else {}
    live = list(Match.objects.playing().values_list("pk", "code"))
    exposed = [pk for pk, code in live if not still_secret.get(code, old_site_stopped)]
    for match_id in exposed:
        Match.objects.filter(pk=match_id).update(version=F("version") + VERSION_GAP)
        with changing(match_id) as change:
            endings.end(change, Match.EndReason.RESTORED)
        # Without this, a tournament would give the table's points to the muddiest pigs.
        Placing.objects.filter(table__match=match_id).update(muddy=0, pigs=0)
    return len(exposed)


def _verdicts(replaced: ReplacedData) -> dict[str, bool]:
    """For each live match's code, whether the replaced database has it at the same move.

    A match that is missing or unreadable there is left out.
    """
    positions = Match.objects.values_list("state", "seed_hash", "move_count")
    if not replaced.was_served_since:  # Nobody has seen the records of an earlier try's endings.
        positions = positions.exclude(end_reason=Match.EndReason.RESTORED)
    verdicts = {}
    for code in Match.objects.playing().values_list("code", flat=True):
        with suppress(Unreadable):
            for position in replaced.rows(positions.filter(code=code)):
                verdicts[code] = position == positions.get(code=code)
    return verdicts
