from django.db import models
from django.utils import timezone

from accounts.models import User
from games.push import endpoints


class Subscription(models.Model):
    """One browser that wants a player's news. The rows that are due are the queue of messages."""

    user = models.ForeignKey(User, models.CASCADE, related_name="push_subscriptions")
    # The endpoint's SHA-256, which the browser keeps in a cookie.
    token = models.CharField(max_length=64, unique=True)
    endpoint = models.CharField(max_length=endpoints.LONGEST)
    service = models.CharField(max_length=260)
    p256dh = models.CharField(max_length=88)
    auth = models.CharField(max_length=24)
    # The site's public key when the browser subscribed. Its push service refuses any other.
    site_key = models.CharField(max_length=88)
    zone = models.CharField(max_length=64)
    # The user's session hash. A new password or signing out everywhere outdates it.
    session_hash = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)

    # Lines that were posted up to this time have been sent, or passed over.
    told_until = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(null=True, blank=True)
    not_before = models.DateTimeField(default=timezone.now)  # A new line does not shorten a wait.
    failures = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["service", "due_at"], name="push_queue")]

    def __str__(self) -> str:
        return f"{self.service} for {self.user_id}"

    @property
    def is_signed_in(self) -> bool:
        return self.user.is_active and self.session_hash == self.user.get_session_auth_hash()
