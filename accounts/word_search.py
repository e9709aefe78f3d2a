"""Finds words in a text in linear time, even if disguised ("b.a.d", "baaad") or suffixed."""

import re
from functools import lru_cache
from itertools import accumulate

from khouki_site.common.persian import fold_words, in_persian_letters

ENDINGS = ("ی", "ه", "ا", "ید", "ین", "ان", "ای", "ها", "های", "هایی", "s", "es")
# A word shorter than this is not matched with a suffix from ENDINGS, which often makes an unrelated
# word: «خر» (donkey, an insult) becomes «خرید» (shopping).
SHORTEST_STEM = 4

_LETTERS = re.compile(r"[^\W\d_]+|\d+")
# Words are never joined across the end of a clause, or across a contraction such as "it's".
_BREAK = re.compile(r"(?<=\w\w)(?:[.,:;!?،؛؟]+ (?=\w\w)|['’](?:s|d|ll|re|ve)\b)")
_SPELLED_OUT = re.compile(r"\b(?:\w ){2,}\w+|\bبی \w+")
# A symbol is any character but a letter, a digit or a separator (space . ' ’ - _).
_SYMBOL = re.compile(r"[^\w .'’-]")
_END_OF_CLAUSE = "\n"


class SearchedText:
    """A text that is normalised once, and can then be searched for any number of words."""

    def __init__(self, text: str) -> None:
        self._folded = _folded(text)
        words = [
            word
            for clause in _clauses(self._folded)
            for reading in (_LETTERS.findall(clause), _rejoined(clause))
            for word in (*reading, _END_OF_CLAUSE)
        ]
        self._spaced = f" {' '.join(words)} "
        self._joined = "".join(words)
        self._word_edges = set(accumulate(map(len, words), initial=0))

    def holds(self, phrase: str, *, inside_words: bool) -> bool:
        """Whether the text contains the phrase, even split across adjacent words ("b ad").

        A split match may not have a suffix, or «می‌مونی» (you stay) would match «میمون» (monkey).
        """
        spaced = folded_phrase(phrase)
        if _SYMBOL.search(spaced):
            return self._holds_exactly(spaced, inside_words=inside_words)
        joined = spaced.replace(" ", "")
        if not joined or joined not in self._joined:
            return False
        if inside_words and (joined in self._spaced or spaced in self._spaced):
            return True
        endings = ENDINGS if len(joined) >= SHORTEST_STEM else ()
        return self._spells(joined) or any(
            f" {stem}{ending} " in self._spaced for stem in (joined, spaced) for ending in endings
        )

    def _holds_exactly(self, phrase: str, *, inside_words: bool) -> bool:
        return phrase in self._folded and (
            inside_words or bool(re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", self._folded))
        )

    def _spells(self, letters: str) -> bool:
        edges = self._word_edges
        return any(
            start + len(letters) in edges and self._joined.startswith(letters, start)
            for start in edges
        )


@lru_cache(maxsize=8192)  # Room to cache every blocked word, plus a batch that is being added.
def folded_phrase(phrase: str) -> str:
    folded = _folded(phrase)
    return folded if _SYMBOL.search(folded) else " ".join(_LETTERS.findall(folded))


def has_symbols(phrase: str) -> bool:
    """Whether the phrase has symbols. They must match too, or blocking "$hit" would block "hit"."""
    return bool(_SYMBOL.search(folded_phrase(phrase)))


def phrase_key(phrase: str) -> str:
    """A key for comparing phrases, whatever their case, spacing or letter variants."""
    return folded_phrase(phrase).replace(" ", "")


def _folded(text: str) -> str:
    return in_persian_letters(" ".join(fold_words(text)))


def _clauses(folded: str) -> set[str]:
    """The normalised clauses, plus variants with each repeated letter ("aaa") cut to one or two."""
    readings = {folded, *(re.sub(r"(\D)\1{2,}", cut, folded) for cut in (r"\1", r"\1\1"))}
    return {clause for reading in readings for clause in _BREAK.split(reading)}


def _rejoined(clause: str) -> list[str]:
    """Split into words, but rejoin "b.a.d", "b a d" and a detached Persian prefix «بی» ("un-")."""
    words = ("".join(_LETTERS.findall(word)) for word in clause.split())
    line = " ".join(filter(None, words))
    return _SPELLED_OUT.sub(lambda found: found[0].replace(" ", ""), line).split()
