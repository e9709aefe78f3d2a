import re
from functools import lru_cache
from itertools import accumulate

from django.db import models
from django.utils.translation import gettext_lazy as _

from khouki_site.common.persian import fold_words, in_persian_letters

ENDINGS = ("ی", "ه", "ا", "ید", "ین", "ان", "ای", "ها", "های", "هایی", "s", "es")
SHORTEST_STEM = 4  # A shorter word with an ending is often another word: «خر», «خرید».

_LETTERS = re.compile(r"[^\W\d_]+|\d+")
# Nothing is joined across the end of a clause, or across a contraction such as "it's".
_BREAK = re.compile(r"(?<=\w\w)(?:[.,:;!?،؛؟]+ (?=\w\w)|['’](?:s|d|ll|re|ve)\b)")
_SPELLED_OUT = re.compile(r"\b(?:\w ){2,}\w+|\bبی \w+")


def _folded(text: str) -> str:
    return in_persian_letters(" ".join(fold_words(text)))


def _clauses(text: str) -> set[str]:
    """The folded clauses, and variants with each stretched letter cut to one and to two."""
    folded = _folded(text)
    readings = {folded, *(re.sub(r"(\D)\1{2,}", cut, folded) for cut in (r"\1", r"\1\1"))}
    return {clause for reading in readings for clause in _BREAK.split(reading)}


def _rejoined(clause: str) -> list[str]:
    """The words, with letters that were dotted or spaced apart, and the prefix «بی», joined up."""
    words = ("".join(_LETTERS.findall(word)) for word in clause.split())
    line = " ".join(filter(None, words))
    return _SPELLED_OUT.sub(lambda found: found[0].replace(" ", ""), line).split()


def _phrases(words: list[str], gap: str) -> set[str]:
    """Every run of neighbouring words."""
    return {
        phrase
        for start in range(len(words))
        for phrase in accumulate(words[start:], lambda one, other: one + gap + other)
    }


@lru_cache(maxsize=4096)  # Every typed message is checked against the whole list.
def _spaced(word: str) -> str:
    return " ".join(_LETTERS.findall(_folded(word)))


class BlockedWordQuerySet(models.QuerySet["BlockedWord"]):
    def found_in(self, text: str) -> bool:
        return bool(self.matching(text))

    def matching(self, text: str) -> list["BlockedWord"]:
        """The blocked words in the text, despite spacing, punctuation, stretching or endings.

        Neighbouring words count as one only if they spell an entry exactly. If endings were cut
        from them too, «می‌مونی» would be «میمون».
        """
        lines = [
            words
            for clause in _clauses(text)
            for words in (_LETTERS.findall(clause), _rejoined(clause))
        ]
        found = {phrase for words in lines for phrase in _phrases(words, "")}
        phrases = {phrase for words in lines for phrase in _phrases(words, " ")}
        stems = {phrase.removesuffix(ending) for phrase in phrases for ending in ENDINGS}
        found |= {stem for stem in stems if len(stem.replace(" ", "")) >= SHORTEST_STEM}
        whole = "\n".join(map(" ".join, lines))

        def blocks(word: BlockedWord) -> bool:
            spellings = (word.key, _spaced(word.word))
            return any(one in found or (word.anywhere and one in whole) for one in spellings)

        return [word for word in self if word.key and blocks(word)]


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
        return _spaced(self.word).replace(" ", "")
