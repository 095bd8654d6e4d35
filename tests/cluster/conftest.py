import os
import socket
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tests.cluster.slurm", "tests.slurm.sites")


@pytest.fixture(scope="session")
def slurm():
    from tests.cluster.slurm import missing_programs, running_slurm

    if missing := missing_programs():
        reason = f"Missing: {', '.join(missing)}. Install Debian's slurm-wlm and munge."
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    # pytest's own folders can be too long a path for a socket.
    with tempfile.TemporaryDirectory(prefix="slurm-") as name, running_slurm(Path(name)) as running:
        yield running


@pytest.fixture
def site(slurm, tmp_path):
    from tests.slurm.sites import Site

    site = Site(tmp_path, slurm.env)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # The nodes' names are made up, so the ranks can't find each other by them.
    site.set(f"export MASTER_ADDR=127.0.0.1 MASTER_PORT={port} GLOO_SOCKET_IFNAME=lo")
    yield site
    slurm.cancel_all()
    daemons = [path.read_text()[-3000:] for path in sorted(slurm.folder.glob("[ns]*.out"))]
    print(site.logs(), *daemons, sep="\n")  # pytest shows this after a failure.
