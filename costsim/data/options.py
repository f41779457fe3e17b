"""The choices that a user can make about reading."""

from dataclasses import dataclass

from costsim.errors import InputError

FORMATS = ("fimi", "baskets", "long", "onehot", "sequences")


@dataclass(frozen=True)
class Options:
    """The keywords of `load`, where they are described."""

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None
    key: tuple[str | int, ...] = ()
    item: str | int | None = None
    split: str | None = None
    time: str | int | None = None
    time_format: str | None = None

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise InputError(f"there is no format {self.format!r}: choose from {', '.join(FORMATS)}")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(f"{self.separator!r} cannot be the separator: give one character, or 'tab'")
        if self.format == "fimi" and self.for_table:
            raise InputError("--format fimi takes none of --separator, --header, --key, --item and --split")
        if self.time is not None and self.format not in (None, "long", "sequences"):
            raise InputError(f"--time is for a long table, not for --format {self.format}")
        if self.time is None and (self.time_format is not None or (self.format == "sequences" and self.for_table)):
            raise InputError("a table of sequences needs --time, to name the column that orders the transactions")
        if self.item is not None and self.format not in (None, "long", "sequences"):
            raise InputError(f"--item is for --format long, not for --format {self.format}")
        if self.split == "" or (self.split and self.format == "onehot"):
            raise InputError("--split takes the text between the items in a cell, of baskets or a long table")

    @property
    def for_table(self) -> bool:
        """Whether any choice was made that only a table has."""
        chosen = bool(self.separator or self.header or self.key or self.split) or self.item is not None
        return chosen or self.time is not None or self.format not in (None, "fimi", "sequences")

    @property
    def layout(self) -> str | None:
        """The format that was asked for. Naming columns asks for a long table."""
        if self.time is not None:
            return "long"
        return self.format or ("long" if self.key or self.item is not None else None)
