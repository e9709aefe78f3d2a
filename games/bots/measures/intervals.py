from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    """A measured value and its 95% confidence interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def share(hits: int, trials: int) -> Estimate:
    """Estimate a proportion with the Wilson score interval, which stays valid near 0 and 1."""
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    reach = _Z * (hits * (trials - hits) / trials + _Z**2 / 4) ** 0.5 / (trials + _Z**2)
    return Estimate(hits / trials, max(0, centre - reach), min(1, centre + reach))


def mean(values: Sequence[float]) -> Estimate:
    centre = fmean(values)
    reach = _Z * stdev(values) / len(values) ** 0.5
    return Estimate(centre, centre - reach, centre + reach)
