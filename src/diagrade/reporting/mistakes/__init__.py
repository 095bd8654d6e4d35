"""The report page's browser of mistakes: cards as JSON, which a script filters and draws."""

from bisect import insort
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from diagrade.data.folder import Dataset
from diagrade.evaluation.results import read_questions, scored
from diagrade.evaluation.samples import keep_mistakes
from diagrade.questions.example import Example
from diagrade.reporting.formats import templates
from diagrade.reporting.mistakes.cards import Texts, cards_of
from diagrade.reporting.mistakes.pictures import Gallery, PictureSource, find_sources, notes_on
from diagrade.reporting.runs import Run
from diagrade.seeds import derive_seed

_KEPT_QUESTIONS = 24


def mistakes_html(runs: Mapping[str, Path], limit: int) -> str:
    """An HTML fragment with at most `limit` of the questions that these named runs got wrong."""
    if limit <= 0:
        return '<p class="quiet">No mistakes are listed on this page.</p>'
    evaluations = [
        Run.of(name, run) for name, run in runs.items() if (run / "questions.jsonl").exists()
    ]
    sources = find_sources(evaluations)
    chosen = _choose(evaluations, limit, lambda data, image: sources[data].has(image))
    if not chosen.questions:
        said = "Every answer was right." if chosen.answered else "No question has been answered."
        return f'<p class="quiet">{said}</p>'
    gallery, texts = Gallery(sources), Texts()
    questions = [(question.data, question.example) for question in chosen.questions]
    cards = cards_of(questions, evaluations, gallery, texts)
    own = templates(__name__)
    own.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return own.get_template("browser.html").render(
        shown=len(cards),
        mistaken=chosen.mistaken,
        notes=notes_on(evaluations, sources, gallery.remakes_views),
        data={"runs": len(evaluations), "cards": cards, "texts": texts.fitted()} | gallery.made(),
    )


def keep_pictures(folder: Path, dataset: Dataset) -> None:
    """Store the pictures of some of a run's mistakes in it, for when its dataset is elsewhere."""
    run = Run.of(folder.name, folder)
    chosen = _choose([run], _KEPT_QUESTIONS, lambda data, image: True)
    images = [question.example.image for question in chosen.questions]
    keep_mistakes(folder, dataset, images, run.long_side, PictureSource(dataset).seed_for(run))


@dataclass(frozen=True)
class _Mistaken:
    data: str
    example: Example
    rank: tuple[bool, int]
    """The lowest are shown: those with a picture, and then in a seeded random order."""


@dataclass(frozen=True)
class _Chosen:
    questions: list[_Mistaken]
    mistaken: int
    """How many questions were answered wrongly, shown or not."""
    answered: bool


def _choose(runs: Sequence[Run], limit: int, pictured: Callable[[str, str], bool]) -> _Chosen:
    """Each run's each method gives a mistake in turn, so that one with few isn't crowded out."""
    queues: list[list[_Mistaken]] = []
    lots, answered = set[int](), False
    for run in runs:
        found = scored(run.folder)
        answered |= found.answered
        for mistakes in found.mistakes.values():
            ranked: list[tuple[tuple[bool, int], str]] = []
            for question, image in mistakes:
                lots.add(lot := derive_seed("mistakes", run.data, question))
                insort(ranked, ((not pictured(run.data, image), lot), question))
                del ranked[limit:]
            rows = {row.id: row for row in read_questions(run.folder, {name for _, name in ranked})}
            queues.append([_Mistaken(run.data, rows[name], rank) for rank, name in ranked])
    turns = [mistake for turn in zip_longest(*queues) for mistake in turn if mistake]
    turns.sort(key=lambda mistake: mistake.rank[0])
    # Every method's first stays in, even without a picture.
    firsts = [queue[0] for queue in queues]
    distinct = {mistake.rank: mistake for mistake in (*firsts, *turns)}
    shown = sorted(list(distinct.values())[:limit], key=lambda mistake: mistake.rank[0])
    return _Chosen(shown, len(lots), answered)
