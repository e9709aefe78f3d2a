from fractions import Fraction

from django.utils.translation import get_language

from khouki_site.common.persian import local_digits


def plain_points(points: Fraction) -> str:
    """Format with up to two decimals: enough, as totals differ by at least 1/60 of a point."""
    return f"{float(points):.2f}".rstrip("0").rstrip(".")


def show_points(points: Fraction) -> str:
    point = "\N{ARABIC DECIMAL SEPARATOR}" if get_language() == "fa" else "."
    return local_digits(plain_points(points)).replace(".", point)
