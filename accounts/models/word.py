import re
from functools import lru_cache
from itertools import accumulate

from django.db import models
from django.utils.translation import gettext_lazy as _

from khouki_site.common.persian import fold_words


def _letter_runs(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", " ".join(fold_words(text)))


@lru_cache(maxsize=4096)  # Every typed message is held against the whole list.
def _key(word: str) -> str:
    return "".join(_letter_runs(word))


class BlockedWordQuerySet(models.QuerySet["BlockedWord"]):
    def found_in(self, text: str) -> bool:
        return bool(self.matching(text))

    def matching(self, text: str) -> list["BlockedWord"]:
        """Spaces and punctuation inside a word do not hide it."""
        runs = _letter_runs(text)
        joined = "".join(runs)
        phrases = {phrase for start in range(len(runs)) for phrase in accumulate(runs[start:])}
        return [
            word for word in self if word.key and word.key in (joined if word.anywhere else phrases)
        ]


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
        return _key(self.word)
