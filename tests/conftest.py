import os
from pathlib import Path

import pytest

os.environ.update(WANDB_MODE="offline", WANDB_ERROR_REPORTING="false", HF_HUB_DISABLE_TELEMETRY="1")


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
