"""Groups skill and luck scores into bands, so that a page can pick a sentence for each."""

from enum import StrEnum


class SkillBand(StrEnum):
    UNKNOWN = "unknown"  # The player made too few moves to tell.
    LEARNING = "learning"
    FAIR = "fair"
    GOOD = "good"
    EXCELLENT = "excellent"

    @classmethod
    def of(cls, skill: float | None) -> "SkillBand":
        if skill is None:
            return cls.UNKNOWN
        if skill >= 90:
            return cls.EXCELLENT
        if skill >= 75:
            return cls.GOOD
        return cls.FAIR if skill >= 60 else cls.LEARNING


class LuckBand(StrEnum):
    VERY_UNLUCKY = "very_unlucky"
    UNLUCKY = "unlucky"
    EVEN = "even"
    LUCKY = "lucky"
    VERY_LUCKY = "very_lucky"

    @classmethod
    def of(cls, luck: float) -> "LuckBand":
        if abs(luck) < 0.05:
            return cls.EVEN
        if abs(luck) < 0.25:
            return cls.LUCKY if luck > 0 else cls.UNLUCKY
        return cls.VERY_LUCKY if luck > 0 else cls.VERY_UNLUCKY
