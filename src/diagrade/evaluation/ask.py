"""Answering a question and parsing a picture outside any run, for `ask` and `parse`."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any

from diagrade.data.image_store import ImageStore
from diagrade.data.user_files.known_layouts import read_rows
from diagrade.data.user_files.rows import to_question
from diagrade.diagram.files import is_diagram_file, page_names, read_diagram
from diagrade.diagram.graph import Diagram
from diagrade.errors import UserError, require
from diagrade.evaluation.methods import build_methods
from diagrade.evaluation.models import model_on_demand
from diagrade.evaluation.settings import NO_MODEL, AskSettings, ParseSettings, template_for
from diagrade.files import atomic, is_file
from diagrade.images.load import load_picture
from diagrade.images.picture import Picture
from diagrade.limits import Limits
from diagrade.methods.mcts.method import RdMcts
from diagrade.methods.protocol import Method, answers_of
from diagrade.models.protocol import Model
from diagrade.parsing.overlay import draw_overlay
from diagrade.parsing.parsers import MODEL_PARSERS, SourceParser, plug_parser
from diagrade.progress import warn
from diagrade.questions.example import Question
from diagrade.questions.types import Answer

_ZOOM = 1.4


def ask_one(settings: AskSettings, image: Path | Picture, question: Mapping[str, Any]) -> Answer:
    """`question` has the fields of a row, such as "question" and "choices"."""
    limits = settings.limits
    row = to_question({"image": "given", **question}, "ask", limits)
    row = row.worded(template_for(settings.prompt_template, settings.model, settings.adapter))
    method, model = _method(settings), model_on_demand(settings, settings.adapter)
    if isinstance(image, Picture):
        picture = image
    elif is_file(image) and is_diagram_file(image):
        # The model sees a drawing of the file's graph, and RD-MCTS searches the graph itself.
        graph = _first_page(image, limits)
        png, boxes = graph.draw(_ZOOM, limits, str(image))
        picture = load_picture(png, limits)
        if isinstance(method, RdMcts):
            method = copy.copy(method)
            method.parser = SourceParser(lambda _: graph, boxes_in=lambda _: boxes)
    else:
        picture = ImageStore(Path(), limits).picture(str(image))
    return _answers(method, model, picture, [row])[0]


def ask_file(settings: AskSettings, path: Path) -> Iterator[Answer]:
    """The answers to a file of questions, in order. Every row is checked before any is asked."""
    limits = settings.limits
    template = template_for(settings.prompt_template, settings.model, settings.adapter)
    rows, checked, images = [], set(), ImageStore(path.parent, limits)
    for place, record in read_rows([path], ("image", "question"), images):
        rows.append(row := to_question(record, place, limits).worded(template))
        try:
            if row.image not in checked:
                images.check(row.image)
        except UserError as error:
            raise UserError(f"{place}: {error}") from error
        checked.add(row.image)
    require(bool(rows), f"{path} has no rows. Each needs an image and a question.")
    method, model = _method(settings), model_on_demand(settings, settings.adapter)
    for image, together in groupby(rows, key=lambda row: row.image):
        yield from _answers(method, model, images.picture(image), list(together))


def parse_all(settings: ParseSettings, sources: Sequence[Path | Picture]) -> Iterator[Diagram]:
    """The graph in each picture or diagram file, with a warning where it is missing or doubtful."""
    chosen = plug_parser(settings.parser, settings.limits)
    _check_parse(settings, sources, chosen.label)
    chosen.fingerprint()  # So that `in_use` knows of a live parser.
    model = model_on_demand(settings, settings.adapter)
    for source in sources:
        name = source if isinstance(source, Path) else "The picture"
        diagram = _stored_in(source, settings) if isinstance(source, Path) else None
        if diagram is None:
            picture = load_picture(source, settings.limits) if isinstance(source, Path) else source
            diagram = (parse := chosen.make().parse(model, picture)).diagram
            if any(reply.cut_off for reply in parse.replies):
                warn(f"{name}: the model's reply looped or hit its cap, so nodes may be missing.")
            if settings.overlay:
                with atomic(settings.overlay) as draft:
                    draw_overlay(picture, diagram).save(draft, "PNG")
        if not diagram.nodes:
            warn(f"{name}: no diagram was found in it.")
        if diagram.warnings:
            warn(f"{name}: the graph may be wrong. {' '.join(diagram.warnings)}")
        yield diagram


def _method(settings: AskSettings) -> Method:
    default = "rd_mcts" if settings.model == NO_MODEL else "vanilla"
    choice = default if settings.method is None else settings.method
    return build_methods([choice], settings)[0].method


def _answers(
    method: Method, model: Model, picture: Picture, rows: Sequence[Question]
) -> list[Answer]:
    queries = [row.query(picture) for row in rows]
    answers = answers_of(method, model, queries)
    return [replace(answer, query=query) for answer, query in zip(answers, queries, strict=True)]


def _first_page(path: Path, limits: Limits) -> Diagram:
    graph = read_diagram(path, limits) or Diagram()
    require(bool(graph.nodes), f"{path}: no diagram was found in it. Give another file.")
    if len(pages := page_names(path, limits)) > 1:
        warn(f"{path}: the answer is about its first page, '{pages[0]}'.")
    return graph


def _check_parse(settings: ParseSettings, sources: Sequence[Path | Picture], parser: str) -> None:
    paths = [source for source in sources if isinstance(source, Path)]
    for path in paths:
        require(path.is_file(), f"{path}: there is no such file. Check the path.")
    require(
        parser not in MODEL_PARSERS or settings.model != NO_MODEL,
        f"--parser {parser} needs a model, and --model is none. Name one, or use --parser vision.",
    )
    if overlay := settings.overlay:
        require(len(sources) == 1, "--overlay draws one picture. Give one file.")
        require(overlay.suffix.lower() == ".png", "--overlay writes a PNG. End it in .png.")
        require(
            not (overlay.exists() and any(map(overlay.samefile, paths))),
            "--overlay would replace the picture itself. Name another file.",
        )
        require(
            parser not in MODEL_PARSERS or parser == "fused",
            "--overlay needs positions, so use --parser vision.",
        )


def _stored_in(path: Path, settings: ParseSettings) -> Diagram | None:
    """The diagram that the file holds as data. None if its pixels are to be read."""
    if settings.ignore_embedded or settings.overlay:
        if not is_diagram_file(path):
            return None
        require(not settings.overlay, f"{path}: --overlay needs a picture, and this file is text.")
    diagram = read_diagram(path, settings.limits, settings.page)
    if diagram and settings.page is None and len(pages := page_names(path, settings.limits)) > 1:
        others = ", ".join(f"'{page}'" for page in pages[1:])
        warn(f"{path}: this is its first page, '{pages[0]}'. --page chooses another: {others}.")
    return diagram
