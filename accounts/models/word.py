import re
from itertools import accumulate

from django.db import models
from django.utils.translation import gettext_lazy as _

from khouki_site.common.persian import fold_words


def _letter_runs(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", " ".join(fold_words(text)))


class BlockedWordQuerySet(models.QuerySet["BlockedWord"]):
    def found_in(self, text: str) -> bool:
        """Spaces and punctuation inside a word do not hide it."""
        runs = _letter_runs(text)
        joined = "".join(runs)
        phrases = {phrase for start in range(len(runs)) for phrase in accumulate(runs[start:])}
        keys = ((word.key, word.anywhere) for word in self)
        return any(key and key in (joined if anywhere else phrases) for key, anywhere in keys)


class BlockedWord(models.Model):
    """A word that names and chat may not hold."""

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
        return "".join(_letter_runs(self.word))
