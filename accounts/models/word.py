import re
from functools import lru_cache
from itertools import accumulate

from django.db import models
from django.utils.translation import gettext_lazy as _

from khouki_site.common.persian import fold_words

ENDINGS = ("ی", "ه", "ا", "ید", "ین", "ان", "ای", "ها", "های", "هایی", "s", "es")
SHORTEST_STEM = 4  # A shorter word with an ending is often another word: «خر», «خرید».


def _readings(text: str) -> set[str]:
    """The normalised text, and variants with each stretched letter cut to one and to two."""
    folded = " ".join(fold_words(text))
    return {folded, *(re.sub(r"(\D)\1{2,}", cut, folded) for cut in (r"\1", r"\1\1"))}


def _letter_runs(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", " ".join(fold_words(text)))


@lru_cache(maxsize=4096)  # Every typed message is checked against the whole list.
def _key(word: str) -> str:
    return "".join(_letter_runs(word))


class BlockedWordQuerySet(models.QuerySet["BlockedWord"]):
    def found_in(self, text: str) -> bool:
        return bool(self.matching(text))

    def matching(self, text: str) -> list["BlockedWord"]:
        """The blocked words in the text, despite spacing, punctuation, stretching or suffixes."""
        readings = [_letter_runs(reading) for reading in _readings(text)]
        joined = " ".join(map("".join, readings))
        phrases = {
            phrase
            for runs in readings
            for start in range(len(runs))
            for phrase in accumulate(runs[start:])
        }
        stems = {phrase.removesuffix(ending) for phrase in phrases for ending in ENDINGS}
        phrases |= {stem for stem in stems if len(stem) >= SHORTEST_STEM}
        return [
            word for word in self if word.key and word.key in (joined if word.anywhere else phrases)
        ]


class BlockedWord(models.Model):
    """A word that is not allowed in names or chat."""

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
