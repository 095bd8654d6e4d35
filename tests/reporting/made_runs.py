"""Run folders written directly, whose figures can be worked out by hand."""

from diagrade.evaluation.folder import Lineage, RunManifest, read_manifest, write_manifest
from diagrade.evaluation.predictions import Prediction, append_predictions
from diagrade.evaluation.results import score_run, write_questions
from diagrade.questions.example import Example

IMAGES = 24
QUESTIONS = [
    Example(
        id=f"{image}-{level}",
        image=f"{image}.png",
        question="Which?",
        answer=("gold",),
        level=level,
        constraints={"kind": "set", "items": ["gold"]} if level == 4 else None,
        category=("flowchart", "fishbone")[image % 2],
        language=("en", "zh")[image // 12],
        layout=("vertical", "horizontal", "top-down")[image % 3],
        topic=f"topic {image // 6}",
        nodes=7 + image // 2,
        edges=7 + image // 8,
    )
    for image in range(IMAGES)
    for level in (1, 2, 3, 4)
]


def below(count):
    """Right on every question of the first `count` images."""
    return lambda example: int(example.image.removesuffix(".png")) < count


def make_run(folder, methods, *, trained=None, questions=QUESTIONS, **identity):
    """`methods` say which questions each gets right, and give its answer to a graph row.

    `trained` is a name and a recipe.
    """
    defaults = {
        "model": "org/Small",
        "local.resolution": 512,
        "adapter": trained and f"hash of {trained}",
        "data": "abcdef0123",
        "split": "test",
        "limit": None,
        "seed": 0,
        "protocol": "paper",
        "views": 0,
        "views.seed": None,
        "views.long_side": 1024,
        "robustness": False,
    }
    manifest = RunManifest(
        kind="evaluate",
        benchmark="rdbench",
        identity=defaults | identity,
        methods={
            label: {"votes_over_views": False} | ({"parser": "vision"} if "mcts" in label else {})
            for label in methods
        },
        trained=trained and Lineage(name=trained[0], recipe=trained[1]),
    )
    write_manifest(folder, manifest)
    write_questions(folder, questions)
    rows = [
        Prediction(
            example.id,
            label,
            0,
            right(example) if example.form == "graph" else ("gold" if right(example) else "wrong",),
            source="search" if "mcts" in label and example.level != 1 else "model",
            calls=1,
            seconds=0.5,
        )
        for label, right in methods.items()
        for example in questions
    ]
    append_predictions(folder, rows)
    score_run(folder)
    return folder


def make_uneven_run(folder):
    """Under the paper protocol. Both are right on half the clean images; views upset vanilla."""
    make_run(folder, {"vanilla": below(12), "amcv": below(12)})
    manifest = read_manifest(folder)
    manifest.identity |= {"views": 2, "views.seed": 0, "robustness": True}
    manifest.methods["amcv"]["votes_over_views"] = True
    write_manifest(folder, manifest)
    rows = [
        Prediction(row.id, "vanilla", view, ("gold" if below(count)(row) else "wrong",), *cell)
        for view, count, cell in ((1, 9, ("blur", "low")), (2, 6, ("rotation", "high")))
        for row in QUESTIONS
    ]
    append_predictions(folder, rows)
    score_run(folder)
    return folder
