"""Every address of the site, so that a new page is tested without being listed."""

import re

from django.urls import URLResolver, get_resolver

from games.bots.puzzles import FIRST_DAY, Difficulty, pool

NOT_FOR_PLAYERS = ("/admin/", "/healthz", "/metrics")
_ARGUMENT = re.compile(r"<(?:\w+:)?(\w+)>")


def every_route(patterns=None, prefix="/", *, skip=NOT_FOR_PLAYERS):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if route.startswith(skip):
            continue
        if isinstance(pattern, URLResolver):
            yield from every_route(pattern.url_patterns, route, skip=skip)
        else:
            yield route


def arguments_of(route):
    return _ARGUMENT.findall(route)


def path_of(route, **values):
    """The route's arguments are taken from `values`, and are 1 otherwise."""
    values = {"day": FIRST_DAY, "pool_number": pool(Difficulty.EASY)[0], **values}
    return _ARGUMENT.sub(lambda found: str(values.get(found[1], 1)), route)


def every_path(patterns=None, prefix="/", *, skip=NOT_FOR_PLAYERS, **values):
    return (path_of(route, **values) for route in every_route(patterns, prefix, skip=skip))
