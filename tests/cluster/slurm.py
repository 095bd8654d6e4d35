"""A private SLURM in a folder: its own munge, controller and nodes, all on 127.0.0.1."""

import getpass
import os
import re
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress

PATH = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch", "srun", "scontrol", "squeue", "scancel")
PATIENCE = 900  # seconds, which only a test that fails ever waits
ENDED = ("COMPLETED", "FAILED", "CANCELLED", "TIMEOUT", "NODE_FAIL", "PREEMPTED")
NODES = ("n1", "n2")
# The two nodes are both this machine, and their GPUs are plain files.
CONFIG = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmUser={user}
SlurmdUser={user}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
MessageTimeout=60
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=sched_interval=1,batch_sched_delay=0,bf_interval=1
SlurmdParameters=config_overrides
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
KillWait=300
MinJobAge=36000
ReturnToService=2
GresTypes=gpu
NodeName=DEFAULT CPUs=2 RealMemory=1000 Gres=gpu:2
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]}
NodeName=n2 NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]}
PartitionName=DEFAULT Nodes=ALL State=UP
PartitionName=normal Default=YES PriorityTier=1
PartitionName=graceful PriorityTier=1 GraceTime=600
PartitionName=urgent PriorityTier=2
"""


def missing_programs():
    return [name for name in PROGRAMS if not shutil.which(name, path=PATH)]


class Slurm:
    def __init__(self, folder):
        self.folder, self.daemons, self.is_up = folder, [], False
        inherited = {k: v for k, v in os.environ.items() if not re.match("SLURM|SBATCH|SRUN", k)}
        self.env = {**inherited, "PATH": PATH, "SLURM_CONF": str(folder / "slurm.conf")}

    def call(self, *line, check=True):
        done = subprocess.run(list(map(str, line)), env=self.env, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done.stdout.strip()

    def states(self, job):
        """The state of a job, or of each task of an array."""
        line = ["squeue", "--noheader", "--array", "--states=all", f"--jobs={job}", "--format=%T"]
        return self.call(*line).split()

    def field(self, job, name):
        return re.search(rf"\b{name}=(\S*)", self.call("scontrol", "show", "job", job))[1]

    def wait_until(self, condition, job=None):
        """Fails at once if `job` ends first."""
        deadline = time.monotonic() + PATIENCE
        while True:
            self._hurry()
            ended = job is not None and self.has_ended(job)
            if condition():
                return
            assert not ended, f"Job {job} ended too soon: {self.states(job)}"
            assert time.monotonic() < deadline, f"Still waiting. See the logs in {self.folder}."
            time.sleep(0.5)

    def _hurry(self):
        """A requeued job would wait for two minutes."""
        line = ["squeue", "--noheader", "--array", "--states=pending", "--format=%i %r"]
        for job in re.findall(r"(\S+) BeginTime", self.call(*line) if self.is_up else ""):
            time.sleep(2)  # A node refuses a job in the second in which it ended that job.
            self.call("scontrol", "update", f"JobId={job}", "StartTime=now", check=False)

    def has_ended(self, job):
        return all(state in ENDED for state in self.states(job))

    def finish(self, job):
        self.wait_until(lambda: self.has_ended(job))
        return self.states(job)

    def preempt(self):
        """Let a job of higher priority take every core for a moment."""
        everything = ["--partition=urgent", "--nodes=2", "--ntasks-per-node=2", "--mem=10M"]
        self.call("sbatch", *everything, f"--output={self.folder}/urgent.log", "--wrap=true")

    def cancel_all(self):
        self.call("scancel", f"--user={getpass.getuser()}")
        self.wait_until(lambda: not self.call("squeue", "--noheader"))


@contextmanager
def running_slurm(folder):
    slurm = Slurm(folder)
    _configure(folder)
    own = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed", "log")]
    # --force, since munged otherwise wants a folder that every user can enter.
    munged = ["munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *own]
    with ExitStack() as stack:
        daemons = [stack.enter_context(_daemon(slurm, "munged", munged))]

        def ready(condition):
            logs = "\n".join(path.read_text() for path in folder.glob("*.out"))
            assert all(daemon.poll() is None for daemon in daemons), logs
            return condition

        slurm.wait_until(lambda: ready((folder / "munge.socket").exists()))
        daemons.append(stack.enter_context(_daemon(slurm, "slurmctld", ["slurmctld", "-D"])))
        for node in NODES:
            daemons.append(stack.enter_context(_daemon(slurm, node, ["slurmd", "-D", "-N", node])))
        idle = ["sinfo", "--noheader", "--partition=normal", "--format=%D %t"]
        slurm.wait_until(lambda: ready(slurm.call(*idle, check=False) == f"{len(NODES)} idle"))
        slurm.daemons, slurm.is_up = daemons, True
        stack.callback(slurm.cancel_all)
        yield slurm


def _configure(folder):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        ports = [each.getsockname()[1] for each in sockets]
    host, user = socket.gethostname().partition(".")[0], getpass.getuser()
    text = CONFIG.format(folder=folder, ports=ports, host=host, user=user)
    (folder / "slurm.conf").write_text(text)
    (folder / "gres.conf").write_text(f"Name=gpu File={folder}/gpu[0-1]\n")
    for name in ("gpu0", "gpu1"):
        (folder / name).touch()
    for name in ("state", *NODES):
        (folder / name).mkdir()
    (folder / "munge.key").touch(mode=0o600)
    (folder / "munge.key").write_bytes(os.urandom(128))


@contextmanager
def _daemon(slurm, name, line):
    with (slurm.folder / f"{name}.out").open("w") as log:
        process = subprocess.Popen(line, env=slurm.env, stdout=log, stderr=log, cwd=slurm.folder)
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(60)
        if process.poll() is None:
            process.kill()
