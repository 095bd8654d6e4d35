import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.folders")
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
def tiny_model(tmp_path_factory):
    from tests.tiny import save_tiny_model

    return str(save_tiny_model(tmp_path_factory.mktemp("tiny-smolvlm")))


@pytest.fixture(scope="session")
def tiny_llava(tmp_path_factory):
    from tests.tiny import save_tiny_model

    return str(save_tiny_model(tmp_path_factory.mktemp("tiny-llava"), "llava"))


@pytest.fixture
def data(tmp_path):
    from tests.folders import make_dataset

    return make_dataset(tmp_path / "data")


@pytest.fixture(autouse=True, scope="session")
def _keep_wandb_out_of_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wandb")
    os.environ.update({f"WANDB_{name}_DIR": str(folder) for name in ("CACHE", "CONFIG")})
