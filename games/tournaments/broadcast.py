"""A job that renders each open tournament page once a second, and notifies its consumers."""

from collections import defaultdict
from contextlib import suppress
from functools import partial

from games.live import pages
from games.tournaments import fragments
from games.tournaments.fragments import Page, Rendering
from games.tournaments.models import Tournament
from khouki_site.common import groups, lanes
from khouki_site.common.isolation import isolated

latest: dict[Page, Rendering] = {}  # The newest rendering of each page that someone has open.


async def refresh() -> None:
    versions_shown: defaultdict[Page, set[str]] = defaultdict(set)
    for shown in pages.shown(Rendering):
        versions_shown[shown.page].add(shown.version)
    for page in latest.keys() - versions_shown.keys():
        del latest[page]
    outdated_groups = set()
    for page, versions in versions_shown.items():
        # The tournament may be gone: a clean-up job deletes unplayed ones even if a page is open.
        with isolated("Cannot render a tournament's page"), suppress(Tournament.DoesNotExist):
            latest[page] = await lanes.UPDATES.run(partial(fragments.render, page))
            if versions != {latest[page].version}:
                outdated_groups.add(latest[page].group)
    for group in outdated_groups:
        await groups.send_locally(group, {"type": "tournament.changed"})
