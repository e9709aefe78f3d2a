from fractions import Fraction

from django.utils.translation import get_language, ngettext

from khouki_site.common.persian import local_digits


def plain_points(points: Fraction) -> str:
    """Format with up to two decimals: enough to tell totals apart, as all are multiples of 1/60."""
    return f"{float(points):.2f}".rstrip("0").rstrip(".")


def show_points(points: Fraction) -> str:
    point = "\N{ARABIC DECIMAL SEPARATOR}" if get_language() == "fa" else "."
    return local_digits(plain_points(points)).replace(".", point)


def count_points(points: Fraction) -> str:
    # gettext counts only whole numbers, and every fraction takes the plural.
    words = ngettext("%(points)s point", "%(points)s points", 1 if points == 1 else 2)
    return words % {"points": show_points(points)}
