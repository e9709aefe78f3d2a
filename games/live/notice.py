"""Which site notice is up. Its stamp rides on every heartbeat and poll, so open pages follow."""

from khouki_site.common import lanes
from khouki_site.common.models import SiteControls


class Notice:
    stamp = ""  # Not known yet.

    async def refresh(self) -> None:
        self.stamp = (await lanes.UPDATES.run(SiteControls.current)).notice_stamp


notice = Notice()
