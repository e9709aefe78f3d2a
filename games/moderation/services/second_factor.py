"""Two-factor authentication for staff, with codes from an authenticator app (TOTP)."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.models import User
from games.moderation.models import Action
from games.moderation.services import audit
from khouki_site.common.refusals import Refused, TooFast


def device_of(user: User) -> TOTPDevice:
    """The user's confirmed device, or else an unconfirmed one, created if necessary."""
    devices = TOTPDevice.objects.filter(user=user).order_by("-confirmed", "pk")
    return devices.first() or TOTPDevice.objects.create(user=user, name="app", confirmed=False)


def check_code(*, user: User, code: str) -> TOTPDevice:
    """Verify a code. The first valid one confirms the device; each wrong one doubles the delay."""
    with transaction.atomic():
        device = TOTPDevice.objects.select_for_update().get(pk=device_of(user).pk)
        allowed, delay = device.verify_is_allowed()
        if not allowed:
            raise TooFast((delay["locked_until"] - timezone.now()).total_seconds())
        is_right = device.verify_token(code)
        if is_right and not device.confirmed:
            device.confirmed = True
            device.save()
            audit.record(Action.FACTOR_ON, actor=user, player=user)
    if not is_right:  # Raise outside the transaction, or the failure count would be rolled back.
        raise Refused(_("That code is wrong, or was used already. Wait for the next one."))
    return device


@transaction.atomic
def turn_off(*, user: User) -> None:
    forget_devices(user)
    audit.record(Action.FACTOR_OFF, actor=user, player=user)


def forget_devices(user: User) -> None:
    TOTPDevice.objects.filter(user=user).delete()
