from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.word_search import SearchedText, phrase_key


class BlockedWordQuerySet(models.QuerySet["BlockedWord"]):
    def found_in(self, text: str) -> bool:
        return bool(self.matching(text))

    def matching(self, text: str) -> list["BlockedWord"]:
        searched = SearchedText(text)
        return [entry for entry in self if searched.holds(entry.word, inside_words=entry.anywhere)]


class BlockedWord(models.Model):
    word = models.CharField(_("word"), max_length=50, unique=True)
    anywhere = models.BooleanField(
        _("also inside other words"),
        default=False,
        help_text=_("Leave this off for short words, which innocent words often contain."),
    )

    objects = BlockedWordQuerySet.as_manager()

    class Meta:
        verbose_name = _("blocked word")
        verbose_name_plural = _("blocked words")

    def __str__(self) -> str:
        return self.word

    @property
    def key(self) -> str:
        return phrase_key(self.word)
