"""Sizes past which input is refused instead of exhausting a node."""

from dataclasses import dataclass

from diagrade.errors import UserError


@dataclass(frozen=True)
class Limits:
    """Sizes past which input is refused.

    Args:
        image_megapixels: Largest image, in millions of pixels.
        image_mb: Largest image file, in MB.
        xml_mb: Largest XML document once inflated, in MB.
        graph_nodes: Most nodes in a graph.
        question_chars: Longest question, in characters.
    """

    image_megapixels: float = 64
    image_mb: float = 50
    xml_mb: float = 20
    graph_nodes: int = 2_000
    question_chars: int = 20_000

    def check(self, name: str, size: float, what: str) -> None:
        """Refuse `what` if its size is over the limit called `name`."""
        limit = getattr(self, name)
        if size > limit:
            raise UserError(
                f"{what} is over the limit ({name}: {size:,.6g} against {limit:,.6g}). "
                f"Make it smaller, or raise --limits.{name}."
            )


DEFAULT_LIMITS = Limits()
