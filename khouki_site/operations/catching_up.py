"""Updates a restored backup with later changes from the database that it replaces."""

from contextlib import suppress

from django.db import connection, transaction

from accounts.models import User
from games.matches import clocks
from games.models import Match
from khouki_site.operations import reapplying, restored_matches, schema
from khouki_site.operations.replaced_data import ReplacedData, Unreadable


def catch_up(*, has_replaced_data: bool, is_a_move: bool, old_site_stopped: bool) -> list[str]:
    """Apply later changes to the restored backup. Return report lines for the site's operator."""
    with transaction.atomic():
        replaced = _read() if has_replaced_data else None
        # End matches first, so that a reapplied ban or deletion does not count as a player's loss.
        ended = restored_matches.end_exposed(replaced, old_site_stopped=old_site_stopped)
        report = [
            f"Matches that play on: {Match.objects.playing().count()}. "
            f"Ended with no result, and their players told: {ended}."
        ]
        if replaced and replaced.user_ids:
            report += _reapply(replaced)
        elif not old_site_stopped:
            report.append(
                "No later data of this site could be read. So nothing is known of deletions, "
                "sanctions, demotions and new passwords after the backup: see to those by hand."
            )
        if not (replaced and is_a_move):
            reapplying.sign_staff_out()
            report.append("Staff must sign in again.")
    return report


def _read() -> ReplacedData | None:
    with suppress(Unreadable):
        replaced = ReplacedData()
        # Copy the site's id (its creation time) to the restored data. With a different id, existing
        # backups would count as another site's, and never be deleted.
        if replaced.is_of_this_site:
            schema.set_created_at(connection, replaced.created_at)
        return replaced
    return None


def _reapply(replaced: ReplacedData) -> list[str]:
    if replaced.was_served_since:
        # Record a heartbeat, which is how a restore tells which data is newer. Otherwise a second
        # restore could take this data for outdated, and drop the bans and deletions reapplied here.
        clocks.beat_pulse()
    done, unreadable = [], []
    for name, step in reapplying.STEPS.items():
        try:
            if count := step(replaced):
                done.append(f"{name} ({count})")
        except Unreadable:
            unreadable.append(name)
    report = [f"Applied again from the replaced data: {', '.join(done) or 'nothing'}."]
    report.append("All else is as at the backup: later accounts, matches and results are gone.")
    if unreadable:
        report.append(f"Not known, because it could not be read there: {', '.join(unreadable)}.")
    if unknown := User.objects.count() - len(replaced.user_ids):
        report.append(
            f"Players of whom it knew nothing later, and who are as they were: {unknown}."
        )
    return report
