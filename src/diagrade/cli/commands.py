"""The commands. Each imports its work after reading its arguments, so that --help is quick."""

import dataclasses
import json
from pathlib import Path

from diagrade.cli import options
from diagrade.cli.arguments import parse_options
from diagrade.errors import UserError, require, suggest
from diagrade.experiment.config import EvaluateConfig, TrainConfig
from diagrade.progress import note, warn

_BENCHMARKS = ("rdbench", "scidiagram")


def build(arguments: list[str]) -> None:
    name, *rest = arguments or [""]
    if name == "rdbench":
        diagrams = parse_options(options.RdBenchOptions, "build rdbench", rest)
        from diagrade.datasets.rdbench import build_rdbench

        manifest = build_rdbench(**vars(diagrams))
    elif name == "scidiagram":
        figures = parse_options(options.SciDiagramOptions, "build scidiagram", rest)
        from diagrade.datasets.scidiagram import build_scidiagram

        manifest = build_scidiagram(**vars(figures))
    elif name in ("-h", "--help"):
        print(f"usage: diagrade build {{{','.join(_BENCHMARKS)}}} --out DIR [--help]")
        return
    else:
        raise UserError(f"Unknown benchmark '{name}'. {suggest(name, _BENCHMARKS)}")
    for split, count in manifest.counts.items():
        questions, images = count["questions"], count["images"]
        print(f"{manifest.benchmark} {split}: {questions:,} questions on {images:,} images")


def train(arguments: list[str]) -> None:
    config = parse_options(TrainConfig, "train", arguments)
    from diagrade.experiment import jobs

    if jobs.train(config):
        _print_summary(config.out)


def evaluate(arguments: list[str]) -> None:
    config = parse_options(EvaluateConfig, "evaluate", arguments)
    from diagrade.experiment import jobs

    if jobs.evaluate(config):
        _print_summary(config.out)


def ask(arguments: list[str]) -> None:
    given = parse_options(options.AskOptions, "ask", arguments, {"image": "?", "question": "?"})
    from diagrade.datasets.rows import to_question
    from diagrade.runs.ask import Questions, answer_all, read_questions
    from diagrade.runs.methods import build_methods
    from diagrade.runs.models import model_on_demand

    if given.questions and not given.image:
        questions = read_questions(given.questions, given.limits)
    elif given.image and given.question and not given.questions:
        record = {"image": str(given.image), "question": given.question}
        questions = Questions(Path(), [to_question(record, "ask", given.limits)])
    else:
        raise UserError("Give either IMAGE and QUESTION, or --questions FILE.")
    (chosen,) = build_methods([given.method], given)
    model = model_on_demand(given, given.adapter)
    for answer in answer_all(questions, chosen.method, model, given.limits):
        if given.json:
            fields = dataclasses.asdict(answer)
            print(
                json.dumps({"answer": fields.pop("items"), **fields}, ensure_ascii=False),
                flush=True,
            )
            continue
        if not answer.items:
            warn(f"No answer could be read from the reply: {''.join(answer.replies[-1:])!r}")
        print("; ".join(answer.items), flush=True)
        if explanation := answer.trace.get("explanation"):
            note(explanation)


def parse(arguments: list[str]) -> None:
    given = parse_options(options.ParseOptions, "parse", arguments, {"files": "+"})
    from diagrade.diagram.drawio import read_drawio
    from diagrade.diagram.export import export
    from diagrade.images.load import load_picture
    from diagrade.runs.methods import picture_parser
    from diagrade.runs.models import model_on_demand

    for path in given.files:
        require(path.is_file(), f"{path}: there is no such file. Check the path.")
    parser = picture_parser(given.parser, given.limits)
    model = model_on_demand(given, given.adapter)
    for path in given.files:
        if path.suffix.lower() in (".drawio", ".xml"):
            diagram = read_drawio(path, given.limits)
        else:
            diagram = parser.parse(model, load_picture(path, given.limits)).diagram
        if not diagram.nodes:
            warn(f"{path}: no diagram was found in it.")
        print(export(diagram, given.format).rstrip("\n"), flush=True)


def report(arguments: list[str]) -> None:
    given = parse_options(options.ReportOptions, "report", arguments, {"runs": "+"})
    from diagrade.reporting.report import write_report

    print(write_report(given.runs, given.out), end="")
    note(f"The page is {given.out / 'report.html'}.")


def _print_summary(run: Path) -> None:
    from diagrade.reporting.tables import summary_tables
    from diagrade.reporting.text import markdown

    print(markdown(summary_tables([run])), end="")
