from django.db import models
from django.utils import timezone

from accounts.models import User
from games.push import endpoints


class Subscription(models.Model):
    """One browser's Web Push subscription. Rows with `due_at` set form the queue for sending."""

    user = models.ForeignKey(User, models.CASCADE, related_name="push_subscriptions")
    # The endpoint's SHA-256, which the browser keeps in a cookie.
    token = models.CharField(max_length=64, unique=True)
    endpoint = models.CharField(max_length=endpoints.LONGEST)
    service = models.CharField(max_length=260)
    p256dh = models.CharField(max_length=88)
    auth = models.CharField(max_length=24)
    # The VAPID public key that the browser subscribed with. Its push service rejects other keys.
    site_key = models.CharField(max_length=88)
    zone = models.CharField(max_length=64)
    # The user's session auth hash. A password change or signing out everywhere invalidates it.
    session_hash = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)

    # Notifications posted up to this time have already been sent or skipped.
    told_until = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, blank=True)
    not_before = models.DateTimeField(default=timezone.now)  # The earliest time for the next send.
    failures = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["service", "due_at"], name="push_queue")]

    def __str__(self) -> str:
        return f"{self.service} for {self.user_id}"

    @property
    def is_signed_in(self) -> bool:
        return self.user.is_active and self.session_hash == self.user.get_session_auth_hash()
