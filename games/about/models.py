from typing import Self

from django.db import models
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _


class Page(models.TextChoices):
    """Each value is also the page's route and template."""

    ABOUT = "about", _("About this site")
    CONDUCT = "conduct", _("Good conduct")
    PRIVACY = "privacy", _("Privacy")


class Operator(models.Model):
    """Who runs the site, as its administrators have put it. There is one row."""

    name = models.CharField(max_length=100)
    contact = models.CharField(max_length=200)
    texts = models.JSONField(default=dict)  # By page, then by language. A line is a paragraph.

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
        """In the reader's language, or else in the one that there is."""
        texts = self.texts_on(page)
        return texts.get(get_language(), next(iter(texts.values()), "")).splitlines()
