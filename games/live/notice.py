"""Which site notice is up. Its stamp rides on every heartbeat and poll, so open pages follow."""

from khouki_site.common.models import SiteControls
from khouki_site.common.threads import in_thread


class Notice:
    stamp = ""  # Not known yet.

    async def refresh(self) -> None:
        self.stamp = (await in_thread(SiteControls.current)).notice_stamp


notice = Notice()
