import os
from functools import cache
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.folders", "tests.models.local.cases")
os.environ["CUDA_VISIBLE_DEVICES"] = ""  # The tests compare exact float32 results.
# Tests of W&B itself ask for offline mode. The others are quicker without it.
os.environ.update(
    WANDB_MODE="disabled", WANDB_ERROR_REPORTING="false", HF_HUB_DISABLE_TELEMETRY="1"
)


@pytest.fixture(scope="session")
def samples():
    folder = Path(__file__).resolve().parents[2] / "shared" / "samples"
    if not folder.is_dir():
        pytest.skip("the sample files, which aren't part of the project, are not in ../shared")
    return folder


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Gives the folder of a family's tiny model."""
    from tests.tiny import save_tiny_model

    @cache
    def folder(family):
        name = "smolvlm" if family == "idefics3" else family
        return str(save_tiny_model(tmp_path_factory.mktemp(f"tiny-{name}"), family))

    return folder


@pytest.fixture(scope="session")
def tiny_model(tiny):
    return tiny("idefics3")


@pytest.fixture(scope="session")
def tiny_llava(tiny):
    return tiny("llava")


@pytest.fixture
def data(tmp_path):
    from tests.folders import make_dataset

    return make_dataset(tmp_path / "data")


@pytest.fixture(autouse=True, scope="session")
def _keep_wandb_out_of_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wandb")
    os.environ.update({f"WANDB_{name}_DIR": str(folder) for name in ("CACHE", "CONFIG")})
