"""The two jobs. Each checks its input first, so that a mistake is refused before torch loads."""

from diagrade.datasets.folder import Dataset
from diagrade.errors import require
from diagrade.experiment.config import EvaluateConfig, TrainConfig
from diagrade.progress import warn
from diagrade.runs.folder import check_out
from diagrade.runs.models import is_local
from diagrade.runs.planning import plan_evaluation
from diagrade.scoring.metrics import Metrics


def train(config: TrainConfig) -> Metrics:
    """Fine-tune into `config.out`, or resume there. Only the first rank returns metrics."""
    require(is_local(config), "train needs weights to change. Give --model a Hub id or a folder.")
    check_out(config.out)
    dataset, periodic, wanted = Dataset(config.data, config.limits), None, config.eval
    data_hash = dataset.verify(dataset.need("train", "training"), dataset.split("val"))
    if not dataset.split("val"):
        warn(f"{config.data} has no val rows, so there is no validation loss or evaluation.")
    elif wanted.every_n_steps:
        periodic = plan_evaluation(
            dataset,
            config,
            methods=wanted.methods,
            split="val",
            limit=wanted.limit,
            views=wanted.views,
        )

    from diagrade.experiment.training import run_training

    return run_training(config, dataset, data_hash, periodic)


def evaluate(config: EvaluateConfig) -> Metrics:
    """Evaluate into `config.out`, or resume there. Only the first rank returns metrics."""
    check_out(config.out)
    plan = plan_evaluation(
        Dataset(config.data, config.limits),
        config,
        methods=config.methods,
        split=config.split,
        limit=config.limit,
        views=config.views,
        protocol=config.protocol,
        batch_size=config.batch_size,
        where=config.where,
    )

    from diagrade.experiment.evaluation import run_evaluation

    return run_evaluation(config, plan)
