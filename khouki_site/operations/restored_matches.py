"""Ends restored matches that were in progress at the backup and may have continued after it.

Later moves reveal cards, and a finished match's record reveals its shuffle seed. Resuming such a
match from the backup would deal cards that the players already know.
"""

from contextlib import suppress

from django.db.models import F

from games.matches import endings
from games.matches.changes import changing
from games.models import Match
from games.tournaments.models import Placing
from khouki_site.operations.replaced_data import ReplacedData, Unreadable

# Added to a restored match's version, as open pages ignore versions below one they have seen.
VERSION_GAP = 1_000_000


def end_exposed(replaced: ReplacedData | None, *, old_site_stopped: bool) -> int:
    """End the matches whose cards may have been revealed since the backup. Return how many."""
    still_secret = _verdicts(replaced) if replaced and not replaced.is_older else {}
    live = list(Match.objects.playing().values_list("pk", "code"))
    exposed = [pk for pk, code in live if not still_secret.get(code, old_site_stopped)]
    for match_id in exposed:
        Match.objects.filter(pk=match_id).update(version=F("version") + VERSION_GAP)
        with changing(match_id) as change:
            endings.end(change, Match.EndReason.RESTORED)
        # With no winner, a tournament gives a table's points to whoever has the most muddy pigs.
        # Zero the counts, so that the players of this interrupted match share the points.
        Placing.objects.filter(table__match=match_id).update(muddy=0, pigs=0)
    return len(exposed)


def _verdicts(replaced: ReplacedData) -> dict[str, bool]:
    """Map the code of each match in progress to whether it is unchanged since the backup.

    `replaced` is the database that the restore overwrites. Matches it cannot supply are left out.
    """
    positions = Match.objects.values_list("state", "seed_hash", "move_count")
    # An earlier restore may have ended matches in the database being replaced. If no server has
    # run on it since the backup, no player has seen their cards, so do not count them as changed.
    if not replaced.was_served_since:
        positions = positions.exclude(end_reason=Match.EndReason.RESTORED)
    verdicts = {}
    for code in Match.objects.playing().values_list("code", flat=True):
        with suppress(Unreadable):
            for position in replaced.rows(positions.filter(code=code)):
                verdicts[code] = position == positions.get(code=code)
    return verdicts
