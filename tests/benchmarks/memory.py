"""Whether the server's memory stays flat while matches come and go."""

import asyncio
from urllib.request import Request, urlopen

from tests.benchmarks import servers, stage
from tests.benchmarks.tables import SiteTable

MATCHES, READING_EVERY = 2000, 500
AT_ONCE = 8


def measure():
    invitations = stage.deal(MATCHES, seats=2)
    figures = {}
    with servers.site() as site:
        for done in range(READING_EVERY, MATCHES + 1, READING_EVERY):
            asyncio.run(_play_all(site, invitations[done - READING_EVERY : done]))
            figures[f"memory_mb_after_{done}"] = site.memory_kb() / 1000
    # The first half fills the caches, which are bounded.
    growth = figures[f"memory_mb_after_{MATCHES}"] / figures[f"memory_mb_after_{MATCHES // 2}"]
    return {"memory_growth_ratio": growth, **figures}


async def _play_all(site, invitations):
    async def one_after_another():
        while invitations:
            invitation = invitations.pop()
            await asyncio.to_thread(_load_page, site, invitation)
            table = await SiteTable.open(site, invitation)
            while not table.finished:
                await table.move(to_win=True)
            await table.close()

    await asyncio.gather(*(one_after_another() for _ in range(AT_ONCE)))


def _load_page(site, invitation):
    cookie = {"Cookie": f"sessionid={invitation.sessions[0]}"}
    with urlopen(Request(f"{site.url}/m/{invitation.code}/", headers=cookie), timeout=60) as page:
        page.read()
