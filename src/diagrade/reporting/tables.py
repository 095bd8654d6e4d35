"""A table before it is written as Markdown, LaTeX or HTML, and how each metric is headed."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from diagrade.evaluation.folder import RunManifest
from diagrade.evaluation.metrics import BUILT_IN_NAMES
from diagrade.evaluation.where import where_in_name, where_in_words


@dataclass(frozen=True)
class Cell:
    """A figure with its uncertainty, each part already rounded."""

    value: str
    deviation: str = ""
    """Over seeds."""
    interval: tuple[str, str] | None = None
    marks: str = ""
    joint: str = " to "
    """What is written between the interval's bounds."""

    def __str__(self) -> str:
        deviation = f" ± {self.deviation}" if self.deviation else ""
        interval = f" ({self.joint.join(self.interval)})" if self.interval else ""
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


class _Headings(dict[str, tuple[str, str]]):
    """Each metric's heading and number format. A user's own metric is headed by its name."""

    def __missing__(self, name: str) -> tuple[str, str]:
        return name, ".3f"


HEADINGS = _Headings(
    rs=("RS", ".3f"),
    lss=("LSS", ".3f"),
    gcsr=("GCSR", ".3f"),
    gcsr_exact_match=("L4 exact", ".3f"),
    accuracy=("accuracy", ".3f"),
    lenient_accuracy=("lenient accuracy", ".3f"),
    f1=("F1", ".3f"),
    node_f1=("node F1", ".3f"),
    edge_f1=("edge F1", ".3f"),
    triple_f1=("triple F1", ".3f"),
    alnum_triple_f1=("alnum triple F1", ".3f"),
    pooled_triple_f1=("pooled triple F1", ".3f"),
    chained_edge_f1=("chained edge F1", ".3f"),
    chained_triple_f1=("chained triple F1", ".3f"),
    view_node_f1=("node F1 per view", ".3f"),
    view_edge_f1=("edge F1 per view", ".3f"),
    view_triple_f1=("triple F1 per view", ".3f"),
    ca=("CA", ".1f"),
    prs=("PRS", ".1f"),
    vdc=("VDC", ".1f"),
    view_accuracy=("accuracy per view", ".1f"),
    ca_strict=("CA, years exact", ".1f"),
    prs_strict=("PRS, years exact", ".1f"),
    error_unreadable=("unreadable", ".1f"),
    error_number=("wrong number", ".1f"),
    error_relation=("wrong relation or choice", ".1f"),
    error_perturbed=("only when perturbed", ".1f"),
    calls_per_question=("calls", ".2f"),
    prompt_tokens_per_question=("prompt tokens", ",.0f"),
    completion_tokens_per_question=("reply tokens", ",.1f"),
    seconds_per_question=("seconds", ".2f"),
    unreadable_per_question=("unreadable", ".2f"),
    cut_off_per_question=("cut off", ".2f"),
    from_model=("from model", ".0%"),
    questions=("n", ",.0f"),
)
HEADINGS.update(
    {
        name.replace("_question", "_graph"): heading
        for name, heading in HEADINGS.items()
        if name.endswith("_per_question")
    }
)
GRAPH_SCORES = ("node_f1", "edge_f1", "triple_f1")
CHAINED = "chained labels"
"""The control for a graph's F1. Its figures are named `chained_edge_f1` and `chained_triple_f1`."""
ABOUT_CHAINED = "Chained labels are the true labels, joined in reading order."
ORIGINAL = "original"
VARIANTS = (ORIGINAL, "rewired", "relabelled", "relabelled_rewired")
UNEVEN = "For PRS, a method that votes must be right once, and the others on every view."
NO_DIFFERENCE = "So no difference in PRS is given between the two. Use --protocol matched for one."
OVER_ALL_VIEWS = ("prs", "prs_strict", "error_perturbed")
"""The metrics that are easier for a method that answers once than for one asked on each view."""
_RELATIONAL = ("rs", "lss", "gcsr", "gcsr_exact_match")


def scores_among(metrics: Collection[str]) -> list[str]:
    """The papers' own metrics, or accuracy and F1 where there are none; then a user's own."""
    scores = [name for name in (*_RELATIONAL, "ca", "prs", "vdc") if name in metrics]
    own = sorted(name for name in metrics if name not in BUILT_IN_NAMES and "/" not in name)
    return [*(scores or [name for name in ("accuracy", "f1") if name in metrics]), *own]


def method_name(label: str, settings: Mapping[str, Any], from_model: float | None = None) -> str:
    """RD-MCTS's score means little without its parser, and how much the model answered."""
    if "parser" not in settings:
        return label
    bound = "an upper bound: " if settings["parser"] == "source" else ""
    share = "" if from_model is None else f", {from_model:.0%} from the model"
    return f"{label} ({bound}{settings['parser']} parser{share})"


def title_of(manifest: RunManifest) -> str:
    identity, where = manifest.identity, manifest.identity.get("where")
    title = f"{manifest.benchmark.replace(where_in_name(where), '')}, {identity['split']} split"
    if where:
        title += f" ({', '.join(where_in_words(where))})"
    if identity["views"]:
        title += f", {identity['protocol']} protocol with {identity['views']} views"
    return title


def size_of(counts: Mapping[str, float]) -> str:
    """Such as "230 questions and 10 graphs"."""
    nouns = [noun for noun in ("question", "graph") if counts.get(f"{noun}s")] or ["question"]
    return " and ".join(counted(counts.get(f"{noun}s", 0), noun) for noun in nouns)


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'s' * (count != 1)}"


def variants_among(metrics: Collection[str]) -> list[str]:
    """Originals and each kind of copy, or none if there is no copy to keep apart."""
    found = {name.partition("/variant=")[2] for name in metrics} - {""}
    if found <= {ORIGINAL} or not found <= set(VARIANTS):  # A user's column may have that name.
        return []
    return sorted(found, key=VARIANTS.index)
