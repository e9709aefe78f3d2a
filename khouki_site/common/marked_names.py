from typing import Self


class MarkedName(str):
    """A user's chosen name followed by a label from the site, such as the one for guests.

    As a string it holds both. Templates render them separately, so that the name cannot push the
    label out of sight or change its text direction.
    """

    chosen: str
    mark: str

    def __new__(cls, chosen: str, mark: str) -> Self:
        name = super().__new__(cls, f"{chosen} {mark}")
        name.chosen, name.mark = chosen, mark
        return name

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return self.chosen, self.mark


def unmarked(name: str) -> str:
    """Return the name without its label (such as "guest"), for use inside a sentence."""
    return name.chosen if isinstance(name, MarkedName) else name
