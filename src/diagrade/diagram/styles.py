"""The looks that a diagram can be drawn in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from diagrade.diagram.graph import Shape


@dataclass(frozen=True)
class Paint:
    fill: str = "#ffffff"
    stroke: str = "#000000"
    text: str = "#000000"


@dataclass(frozen=True)
class Style:
    name: str
    paint: Paint = field(default_factory=Paint)
    paint_by_shape: Mapping[Shape, Paint] = field(default_factory=dict)
    font: str = "DejaVu Sans"
    font_size: int = 15
    line_colour: str = "#000000"
    line_width: float = 1.5
    arrow: str = "classic"
    rounded: bool = False
    """Whether boxes and the bends of arrows have round corners."""
    curved: bool = False
    """Whether arrows run freely, instead of at right angles."""

    def paint_for(self, shape: Shape) -> Paint:
        return self.paint_by_shape.get(shape, self.paint)


PLAIN = Style("plain")
STYLES = (
    PLAIN,
    Style(
        "pastel",
        Paint("#dae8fc", "#6c8ebf"),
        {
            "terminal": Paint("#d5e8d4", "#82b366"),
            "diamond": Paint("#fff2cc", "#d6b656"),
            "parallelogram": Paint("#e1d5e7", "#9673a6"),
        },
        line_colour="#333333",
        rounded=True,
    ),
    Style(
        "slides",
        Paint("#2f5597", "#1f3864", "#ffffff"),
        {
            "terminal": Paint("#3b6e22", "#274a17", "#ffffff"),
            "diamond": Paint("#b45309", "#7c3a06", "#ffffff"),
        },
        line_colour="#404040",
        line_width=2,
        arrow="block",
    ),
    Style(
        "journal",
        paint_by_shape={"terminal": Paint("#e6e6e6"), "diamond": Paint("#f5f5f5")},
        font="STIXGeneral",
        font_size=17,
        line_width=1.2,
        arrow="block",
    ),
    Style(
        "lavender",
        Paint("#ececff", "#9370db", "#222222"),
        line_colour="#333333",
        arrow="block",
        curved=True,
    ),
    Style(
        "handbook",
        Paint("#fdf6e3", "#7a5c2e", "#2b2111"),
        {"terminal": Paint("#f8cecc", "#b85450"), "diamond": Paint("#d4ebe8", "#2a7f76")},
        font="DejaVu Serif",
        line_colour="#5a4524",
        rounded=True,
        curved=True,
    ),
)
