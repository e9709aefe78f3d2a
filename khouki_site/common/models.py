import zlib

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from khouki_site.common import sql
from khouki_site.common.refusals import NotAllowed


class SiteControls(models.Model):
    """Site-wide settings that staff can change. There is one row."""

    notice = models.CharField(_("notice on every page"), max_length=300, blank=True)
    registration_closed = models.BooleanField(_("registration is closed"), default=False)
    matches_paused = models.BooleanField(_("new matches are paused"), default=False)
    calm_until = models.DateTimeField(_("flood pause until"), null=True, blank=True)

    class Meta:
        verbose_name = verbose_name_plural = _("site controls")

    def __str__(self) -> str:
        return str(self._meta.verbose_name)

    @classmethod
    def current(cls) -> "SiteControls":
        return next(iter(sql.instances(cls, "id = 1")), None) or cls(pk=1)

    @property
    def notice_marker(self) -> str:
        return str(zlib.crc32(self.notice.encode()))

    @property
    def flood_paused(self) -> bool:
        """Whether staff have paused chat and registration to stop a flood of spam."""
        return self.calm_until is not None and self.calm_until > timezone.now()

    def ensure_registration_is_open(self) -> None:
        if self.registration_closed or self.flood_paused:
            raise NotAllowed(_("Registration is closed for now. You can still play as a guest."))

    def ensure_matches_may_start(self) -> None:
        if self.matches_paused:
            raise NotAllowed(_("New matches are paused for maintenance. Please come back soon."))
