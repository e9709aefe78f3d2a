from typing import Self

from django.db import models
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _


class Page(models.TextChoices):
    """Each value is also the page's URL name and template name."""

    ABOUT = "about", _("About this site")
    CONDUCT = "conduct", _("Good conduct")
    PRIVACY = "privacy", _("Privacy")


class Operator(models.Model):
    """The person or group that runs the site, as entered by an administrator. A single row."""

    name = models.CharField(max_length=100)
    contact = models.CharField(max_length=200)
    texts = models.JSONField(default=dict)  # {page: {language: text}}, one paragraph a line.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> Self:
        return cls.objects.filter(pk=1).first() or cls(pk=1)

    @property
    def is_known(self) -> bool:
        return bool(self.name and self.contact)

    def texts_on(self, page: Page) -> dict[str, str]:
        return {language: text for language, text in self.texts.get(page, {}).items() if text}

    def paragraphs_on(self, page: Page) -> list[str]:
        """The page's text in the active language, or in another language if that is missing."""
        texts = self.texts_on(page)
        return texts.get(get_language(), next(iter(texts.values()), "")).splitlines()
