"""The site notice's version marker. Heartbeats and polls carry it, so open pages see changes."""

from khouki_site.common import lanes
from khouki_site.common.models import SiteControls


class Notice:
    marker = ""  # Empty until the first refresh.

    async def refresh(self) -> None:
        self.marker = (await lanes.UPDATES.run(SiteControls.current)).notice_marker


notice = Notice()
