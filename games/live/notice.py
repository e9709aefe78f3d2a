"""Caches a checksum of the site-wide announcement. Open pages are sent it, to detect an edit."""

from khouki_site.common import lanes
from khouki_site.common.models import SiteControls


class Notice:
    marker = ""

    async def refresh(self) -> None:
        self.marker = (await lanes.UPDATES.run(SiteControls.current)).notice_marker


notice = Notice()
