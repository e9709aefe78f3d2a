from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth import authenticate, password_validation
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts import browsers, names, services
from accounts.guard import Attempt
from accounts.lookup import account_named
from accounts.models import BlockedWord, User
from accounts.sanctions import ensure_name_was_not_removed
from accounts.visitors import signed_in, visitor
from khouki_site.common.fields import BoundedField, LineField, SoughtNameField
from khouki_site.common.persian import fold_password, local_digits, plain
from khouki_site.common.refusals import Refused
from khouki_site.common.searches import LONGEST_PASTE

NAME_INPUT = {"autocomplete": "username", "autocapitalize": "none", "dir": "auto"}


def ensure_friendly(name: str) -> None:
    """Reject a name with a blocked word. Callers must limit its length, to bound the search."""
    if BlockedWord.objects.found_in(name):
        raise forms.ValidationError(_("Please pick a friendlier name."), code="blocked")


class NameField(BoundedField, forms.CharField):
    widget = forms.TextInput(attrs={**NAME_INPUT, "maxlength": 60})
    default_error_messages = {"too_long": names.WRONG_LENGTH}

    def to_python(self, value: Any) -> str:
        return plain(str(value or ""))

    def validate(self, value: str) -> None:
        super().validate(value)
        if value:
            names.validate_shape(value)
            names.validate_not_reserved(value)
            ensure_friendly(value)


class AccountNameField(SoughtNameField):
    """Cleans a name to its account's `name_key`, so that respelling cannot evade a rate limit."""

    def __init__(self, *, label: Any) -> None:
        super().__init__(label=label, max_length=60, widget=forms.TextInput(NAME_INPUT))

    def clean(self, value: Any) -> str:
        name: str = super().clean(value)
        account = account_named(name)
        return (account and account.name_key) or name


class PasswordField(BoundedField, forms.CharField):
    def __init__(self, *, label: Any, new: bool = False, help_text: Any = "") -> None:
        kind = "new-password" if new else "current-password"
        widget = forms.PasswordInput(attrs={"autocomplete": kind, "dir": "ltr"})
        super().__init__(label=label, help_text=help_text, max_length=256, widget=widget)

    def to_python(self, value: Any) -> str:
        return fold_password(str(value or ""))


class RequestForm(forms.Form):
    """A form bound from the request. If `check` raises Refused, that becomes a form error."""

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        posted = request.POST if request.method == "POST" else None
        super().__init__(posted, label_suffix="", **kwargs)
        self.request = request

    def clean(self) -> None:
        try:
            if not self.errors:
                self.check()
        except Refused as refusal:
            raise forms.ValidationError(str(refusal), code="refused") from None

    def check(self) -> None:
        """Override to validate the fields together. Only called if every field is valid."""


class NewPasswordForm(RequestForm):
    password1 = PasswordField(
        label=_("Password"), new=True, help_text=_("At least 8 characters, and not only digits.")
    )
    password2 = PasswordField(label=_("The password again"), new=True)

    def check_new_password(self, name: str) -> None:
        password = self.cleaned_data["password1"]
        if password != self.cleaned_data["password2"]:
            self.add_error("password2", _("The two password fields didn’t match."))
        try:
            password_validation.validate_password(password, User(username=name))
        except forms.ValidationError as error:
            for message in error.messages:
                self.add_error("password1", local_digits(message))


class RegisterForm(NewPasswordForm):
    username = NameField(label=_("Name"), help_text=_("Everyone sees it. 2 to 20 characters."))
    field_order = ["username"]

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        recent = browsers.recent_users(self.request)
        try:
            services.ensure_name_is_free(name)
            ensure_name_was_not_removed(name, user=visitor(self.request), in_browser=recent)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal), code="taken") from None
        return name

    def check(self) -> None:
        self.check_new_password(self.cleaned_data["username"])


class LoginForm(RequestForm):
    username = AccountNameField(label=_("Name"))
    password = PasswordField(label=_("Password"))
    user: User

    def check(self) -> None:
        attempt = Attempt(self.request, self.cleaned_data["username"])
        if not isinstance(user := authenticate(self.request, **self.cleaned_data), User):
            attempt.failed()
            raise Refused(_("The name or the password is wrong."))
        attempt.succeeded()
        self.user = user


class RecoverForm(NewPasswordForm):
    username = AccountNameField(label=_("Name"))
    code = LineField(
        label=_("Recovery code"),
        max_length=LONGEST_PASTE,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "off", "dir": "ltr"}),
    )
    field_order = ["username", "code"]
    user: User

    def check(self) -> None:
        name, code = self.cleaned_data["username"], self.cleaned_data["code"]
        attempt = Attempt(self.request, name)
        user = User.objects.filter(name_key=names.name_key(name), is_active=True).first()
        if user is None or not services.recovery_code_matches(user=user, code=code):
            attempt.failed()
            raise Refused(_("The name or the recovery code is wrong."))
        attempt.succeeded()
        self.user = user
        self.check_new_password(user.username)


class ConfirmPasswordForm(RequestForm):
    """Asks for the password again before a sensitive action, in case the device is borrowed."""

    password = PasswordField(label=_("Your current password"))

    def check(self) -> None:
        user = signed_in(self.request)
        attempt = Attempt(self.request, user.username)
        if user.check_password(self.cleaned_data["password"]):
            attempt.succeeded()
        else:
            attempt.failed()
            self.add_error("password", _("That is not your password."))


class ChangePasswordForm(ConfirmPasswordForm, NewPasswordForm):
    field_order = ["password"]

    def check(self) -> None:
        super().check()
        self.check_new_password(signed_in(self.request).username)


class PreferencesForm(forms.Form):
    """The preferences that any page can change. A request usually sends just one."""

    language = forms.ChoiceField(choices=settings.LANGUAGES, required=False)
    theme = forms.ChoiceField(choices=User.Theme.choices, required=False)
    text_size = forms.ChoiceField(choices=User.TextSize.choices, required=False)
    chat = forms.ChoiceField(choices=User.Chat.choices, required=False)
    sound = forms.NullBooleanField()
    bot_remarks = forms.NullBooleanField()

    @property
    def chosen(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}


class GuestNameForm(forms.Form):
    name = NameField(label=_("Your name"))
