import secrets
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractBaseUser, BaseUserManager, PermissionsMixin
from django.db import models
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from accounts.models.references import new_reference
from accounts.names import name_key, validate_shape
from khouki_site.common.marked_names import MarkedName
from khouki_site.common.persian import fold_password, local_digits, plain

AVATARS = {
    "hen": _("Hen"),
    "cow": _("Cow"),
    "sheep": _("Sheep"),
    "goat": _("Goat"),
    "duck": _("Duck"),
    "cat": _("Cat"),
    "dog": _("Dog"),
    "donkey": _("Donkey"),
    "rabbit": _("Rabbit"),
    "frog": _("Frog"),
    "owl": _("Owl"),
    "fox": _("Fox"),
}
# The avatars that may be assigned at random. The other animals' names are insults in Persian.
GIVEN_AVATARS = ("hen", "duck", "cat", "rabbit", "frog", "owl", "fox")


def any_avatar() -> str:
    return secrets.choice(GIVEN_AVATARS)


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(name_key=name_key(username or ""))

    def create_user(self, username: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(**fields)
        user.set_name(username)
        user.set_password(password)
        user.save(using=self._db)
        return user

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        return self.create_user(username, password, is_staff=True, is_superuser=True)


class User(AbstractBaseUser, PermissionsMixin):
    """A registered user, a guest, or the anonymised row of a deleted account."""

    class Kind(models.TextChoices):
        REGISTERED = "registered", _("Registered")
        GUEST = "guest", _("Guest")
        DELETED = "deleted", _("Deleted")

    class Theme(models.TextChoices):
        AUTO = "auto", _("Auto")
        LIGHT = "light", _("Light")
        DARK = "dark", _("Dark")

    class TextSize(models.TextChoices):
        NORMAL = "normal", pgettext_lazy("text size", "Normal")
        LARGE = "large", pgettext_lazy("text size", "Large")

    class Chat(models.TextChoices):
        OFF = "off", _("No chat")
        SAFE = "safe", _("Ready-made phrases, and typed messages at private tables")
        ALL = "all", _("Typed messages at public tables too")

    # Guests and deleted accounts get a generated username with a colon, which no chosen name has.
    username = models.CharField(_("name"), max_length=64, validators=[validate_shape])
    name_key = models.CharField(max_length=64, null=True, blank=True, editable=False)  # noqa: DJ001
    guest_name = models.CharField(_("guest name"), max_length=20, blank=True)
    kind = models.CharField(_("kind"), max_length=10, choices=Kind, default=Kind.REGISTERED)
    is_staff = models.BooleanField(_("moderator"), default=False)
    is_active = models.BooleanField(_("active"), default=True)
    date_joined = models.DateTimeField(_("joined"), default=timezone.now)
    reference = models.BigIntegerField(default=new_reference, db_index=True, editable=False)
    recovery_hash = models.CharField(max_length=64, blank=True, editable=False)

    avatar = models.CharField(_("avatar"), max_length=10, choices=AVATARS, default=any_avatar)
    # False if the avatar was assigned at random. A table may then show another, to avoid a clash.
    chose_avatar = models.BooleanField(default=False, db_default=False, editable=False)
    language = models.CharField(_("language"), max_length=2, default="fa")
    theme = models.CharField(_("theme"), max_length=5, choices=Theme, default=Theme.AUTO)
    text_size = models.CharField(
        _("text size"),
        max_length=6,
        choices=TextSize,
        default=TextSize.NORMAL,
        db_default=TextSize.NORMAL,
    )
    sound = models.BooleanField(_("sound"), default=True)
    bot_remarks = models.BooleanField(_("Talking bots"), default=True, db_default=True)
    chat = models.CharField(_("chat"), max_length=4, choices=Chat, default=Chat.SAFE)

    # Incremented to make the user's sockets recheck their session and refresh their pages.
    access_version = models.PositiveIntegerField(default=0, editable=False)
    access_changed_at = models.DateTimeField(null=True, db_index=True, editable=False)
    # Part of the session auth hash, so incrementing it ends all of the user's sessions.
    session_epoch = models.PositiveIntegerField(default=0, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")
        # Partial indexes instead of unique=True. PostgreSQL treats a fully unique column as a key,
        # and updating a key blocks the commit of every row that refers to the user. A rename that
        # waits for a match's lock would then deadlock with a move in that match.
        constraints = [
            models.UniqueConstraint(
                fields=[name], condition=models.Q((f"{name}__isnull", False)), name=f"unique_{name}"
            )
            for name in ("username", "name_key")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_registered(self) -> bool:
        return self.kind == self.Kind.REGISTERED

    @property
    def is_guest(self) -> bool:
        return self.kind == self.Kind.GUEST

    @property
    def is_deleted(self) -> bool:
        return self.kind == self.Kind.DELETED

    @property
    def may_have_notices(self) -> bool:
        """False if the user never had a sanction or notification, as both raise this counter."""
        return self.access_version > 0

    @property
    def own_name(self) -> str:
        """The name that the user chose, or "" if they have none."""
        return self.username if self.is_registered else self.guest_name

    @property
    def name(self) -> str:
        """The display name. A guest's ends in "(guest)", which no registered name can contain."""
        if self.is_registered:
            return self.username
        if not self.is_guest:
            return gettext("Deleted player")
        if self.guest_name:
            return MarkedName(self.guest_name, gettext("(guest)"))
        return gettext("Guest %(number)s") % {"number": local_digits(self.pk % 1000)}

    def set_name(self, name: str) -> None:
        self.username, self.name_key = plain(name), name_key(name)

    def set_password(self, raw_password: str | None) -> None:
        super().set_password(None if raw_password is None else fold_password(raw_password))

    def check_password(self, raw_password: str) -> bool:
        return super().check_password(fold_password(raw_password))

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        signed = f"{self.password}:{self.session_epoch}"
        return salted_hmac("khouki.session", signed, secret, algorithm="sha256").hexdigest()


class Block(models.Model):
    blocker = models.ForeignKey(User, models.CASCADE, related_name="blocks")
    blocked = models.ForeignKey(User, models.CASCADE, related_name="blocked_by")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("blocker", "blocked", name="one_block_a_pair")]

    def __str__(self) -> str:
        return f"{self.blocker_id} blocks {self.blocked_id}"
