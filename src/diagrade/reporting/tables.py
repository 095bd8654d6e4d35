"""A table, before it is written as Markdown, LaTeX or HTML."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cell:
    """A figure with its uncertainty, each part already rounded."""

    value: str
    deviation: str = ""
    """Over training seeds."""
    interval: tuple[str, str] | None = None
    marks: str = ""

    def __str__(self) -> str:
        deviation = f" ± {self.deviation}" if self.deviation else ""
        interval = " ({} to {})".format(*self.interval) if self.interval else ""
        return f"{self.value}{deviation}{interval}{self.marks}"


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str | Cell, ...], ...]
    labels: int
    """How many of the first columns name the row. The rest are figures."""
    spans: tuple[str, ...] = ()
    """Headings above the header, which share the columns of figures equally."""
    note: str = ""
    detail: bool = False
    """Whether it is left out of a terminal, and folded away on a page."""
    questions: str = ""
    """What its figures were measured on. Its title begins with this."""

    @property
    def span_width(self) -> int:
        return (len(self.header) - self.labels) // len(self.spans)

    @property
    def flat_header(self) -> tuple[str, ...]:
        """The header on one line."""
        if not self.spans:
            return self.header
        figures = enumerate(self.header[self.labels :])
        joined = (f"{self.spans[at // self.span_width]} {name}" for at, name in figures)
        return (*self.header[: self.labels], *joined)
