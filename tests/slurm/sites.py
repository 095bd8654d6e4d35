"""A site for the scripts in slurm/, where stand-ins take the place of some programs."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SETTINGS = """
ACCOUNT= GPU_PARTITION= CPU_PARTITION= GPU_TYPE= MORE_OPTIONS=()
GPU_TASK_CORES=1 GPU_TASK_MEMORY_MB=100 CPU_TASK_CORES=1 CPU_TASK_MEMORY_MB=100
TIME_LIMIT=24:00:00 WARNING_SECONDS=600 MAX_REQUEUES=30 ARRAY_AT_ONCE=2 NODES_ONLINE=yes LOGS=logs
activate() {{ export PATH={path}:$PATH; }}
"""


class Site:
    def __init__(self, folder, env=os.environ):
        self.folder, self._bin, self._file = folder, folder / "bin", folder / "site.sh"
        self._bin.mkdir()
        self._file.write_text(SETTINGS.format(path=shlex.quote(str(self._bin))))
        self.env = {
            **env,
            "DIAGRADE_SITE": str(self._file),
            "PYTHONPATH": str(ROOT),
            "WANDB_MODE": "offline",
        }
        self.stand_in("diagrade", "import runpy; runpy.run_module('diagrade', run_name='__main__')")
        self.stand_in("wandb", "raise SystemExit('No test may reach W&B.')")

    def set(self, lines):
        self._file.write_text(f"{self._file.read_text()}{lines}\n")

    def stand_in(self, name, code):
        (self._bin / f"{name}.code").write_text(code)
        line = shlex.join([sys.executable, str(self._bin / f"{name}.code")])
        (self._bin / name).write_text(f'#!/bin/sh\nexec {line} "$@"\n')
        (self._bin / name).chmod(0o755)

    def attempt(self, script, *arguments):
        line = [ROOT / "slurm" / script, *map(str, arguments)]
        return subprocess.run(line, cwd=self.folder, env=self.env, capture_output=True, text=True)

    def run(self, script, *arguments):
        done = self.attempt(script, *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def refusal(self, script, *arguments):
        done = self.attempt(script, *arguments)
        assert (done.returncode, done.stderr.count("error: ")) == (2, 1), done.stderr
        return done.stderr

    def logs(self):
        return "\n".join(path.read_text() for path in sorted(self.folder.glob("logs/*.log")))
