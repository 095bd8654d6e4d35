"""The visual styles that a diagram can be drawn in: fonts, colours, lines and arrowheads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from diagrade.diagram.graph import Shape
from diagrade.diagram.text import CHINESE

ARROW_SIZE = 8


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
    tree_lines: Literal["elbow", "straight", "curved"] = "elbow"
    tree_arrows: bool = False
    """Whether a hierarchy's lines have heads."""
    arrow_size: float = ARROW_SIZE
    sketch: bool = False
    """Whether lines and letters waver, as if drawn by hand."""

    def paint_for(self, shape: Shape) -> Paint:
        return self.paint_by_shape.get(shape, self.paint)

    def paint_at(self, depth: int) -> Paint:
        """In a tree, the root is painted like a start, and its children like decisions."""
        return self.paint_for("terminal" if depth == 0 else "diamond" if depth == 1 else "box")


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
        tree_arrows=True,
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
        tree_lines="straight",
    ),
    Style(
        "lavender",
        Paint("#ececff", "#9370db", "#222222"),
        line_colour="#333333",
        arrow="block",
        curved=True,
        tree_lines="curved",
        tree_arrows=True,
    ),
    Style(
        "handbook",
        Paint("#fdf6e3", "#7a5c2e", "#2b2111"),
        {"terminal": Paint("#f8cecc", "#b85450"), "diamond": Paint("#d4ebe8", "#2a7f76")},
        font="DejaVu Serif",
        line_colour="#5a4524",
        rounded=True,
        curved=True,
        tree_lines="curved",
    ),
    Style(
        "outline",
        Paint("#ffffff", "#1565c0", "#0d2b52"),
        {
            "terminal": Paint("#ffffff", "#2e7d32", "#143d17"),
            "diamond": Paint("#ffffff", "#ef6c00", "#5c2a00"),
        },
        font=CHINESE,
        font_size=16,
        line_colour="#546e7a",
        line_width=1.8,
        arrow="open",
        rounded=True,
    ),
    Style(
        "console",
        Paint("#f2f2f2", "#666666", "#1a1a1a"),
        {"terminal": Paint("#333333", "#333333", "#ffffff")},
        font="DejaVu Sans Mono",
        font_size=14,
        line_colour="#4d4d4d",
        line_width=1.3,
        tree_arrows=True,
    ),
    Style(
        "clinic",
        Paint("#e0f2f1", "#00897b", "#00332e"),
        {
            "terminal": Paint("#00695c", "#004d40", "#ffffff"),
            "diamond": Paint("#fce4ec", "#c2185b", "#4a0a23"),
        },
        font=CHINESE,
        font_size=16,
        line_colour="#00594f",
        arrow="block",
        tree_arrows=True,
    ),
    Style(
        "poster",
        Paint("#6a3d9a", "#46266b", "#ffffff"),
        {
            "terminal": Paint("#b71c1c", "#7f1010", "#ffffff"),
            "diamond": Paint("#ffd54f", "#b8860b"),
            "parallelogram": Paint("#00708a", "#004a5c", "#ffffff"),
        },
        line_colour="#37474f",
        line_width=1.8,
        rounded=True,
    ),
    Style(
        "notebook",
        Paint("#fffde7", "#283593", "#1a237e"),
        {"terminal": Paint("#c8e6c9", "#283593", "#1a237e")},
        font="STIXGeneral",
        font_size=18,
        line_colour="#283593",
        arrow="open",
        curved=True,
        tree_lines="straight",
        tree_arrows=True,
    ),
)
