from typing import Self


class MarkedName(str):
    """A chosen name, and then the site's own words about its holder.

    As plain text it is both. A page keeps them apart, so that the name can neither push the mark
    out of sight nor draw it into its own direction.
    """

    chosen: str
    mark: str

    def __new__(cls, chosen: str, mark: str) -> Self:
        name = super().__new__(cls, f"{chosen} {mark}")
        name.chosen, name.mark = chosen, mark
        return name

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return self.chosen, self.mark
