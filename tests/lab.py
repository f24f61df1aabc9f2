"""Drives the real playbooks against the sandbox or the nested lab."""

import contextlib
import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
import testinfra

from plugins.plugin_utils.store.folder import RunFolder
from plugins.plugin_utils.store.run import Run

ROOT = Path(__file__).resolve().parent.parent
SSH_CONFIG = ROOT / ".cvmlab/sandbox/ssh_config"
HYPERVISORS = ("host-a", "host-b")
ALL_FAULTS = bool(os.environ.get("CVMLAB_ALL_FAULTS"))
full_suite_only = pytest.mark.skipif(not ALL_FAULTS, reason="runs in `make test-faults`")
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root on the controller")
# Molecule's own Ansible settings must not leak into what a user would run.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith(("ANSIBLE_", "MOLECULE_"))}
ENVIRONMENT |= {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "ANSIBLE_NOCOLOR": "1"}
ENVIRONMENT.pop("PY_COLORS", None)


def machine(name, inventory="sandbox", **options):
    config = str(ROOT / ".cvmlab" / inventory / "ssh_config")
    return testinfra.get_host(f"ssh://{name}", ssh_config=config, controlpersist=0, timeout=120, **options)


def wait_for(condition, seconds, what):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what() if callable(what) else what}"
        time.sleep(0.1)
    return found


class Playbook:
    def __init__(self, argv, log, cwd=ROOT, env=None):
        self._log = log
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                argv,
                cwd=cwd,
                env=ENVIRONMENT | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                # A test runner started in the background ignores these, and its children would too.
                preexec_fn=lambda: [signal.signal(name, signal.SIG_DFL) for name in (signal.SIGINT, signal.SIGHUP)],
            )

    @property
    def output(self):
        return self._log.read_text()

    def wait_for_output(self, text, seconds=300):
        wait_for(lambda: text in self.output or self.process.poll() is not None, seconds, lambda: self.output)
        assert text in self.output

    def finish(self, succeeds=True, seconds=1800):
        status = self.process.wait(seconds)
        assert succeeds is None or (status == 0) == succeeds, f"status {status}:\n{self.output}"
        return self


class Lab:
    def __init__(self, folder, inventory="sandbox"):
        self.folder, self.results = folder, folder / "results"
        self._inventory = ROOT / "inventories" / inventory
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for playbook in self._started:
            playbook.process.kill()
            playbook.process.wait()

    def start(self, name, *options, **variables):
        # The scenario has provisioned the machines already.
        variables = {"lab_results_dir": str(self.results), "lab_provision": False, **variables}
        variables = {name: value for name, value in variables.items() if value is not None}
        argv = ["ansible-playbook", "-i", self._inventory, f"playbooks/{name}.yml", "-e", json.dumps(variables)]
        self._started.append(Playbook([*argv, *options], self.folder / f"playbook-{len(self._started)}.log"))
        return self._started[-1]

    def play(self, name, *options, succeeds=True, **variables):
        return self.start(name, *options, **variables).finish(succeeds)

    def diagnose(self, **variables):
        self.start("diagnose", **variables).finish(seconds=3600)
        found = json.loads((self.run_folder().path / "diagnosis.json").read_text())
        print(self.run_folder().path, *found["summary"], sep="\n")
        assert found["finished"]
        assert found["emulated"]
        return found

    def run_folder(self, name=""):
        return RunFolder.find(self.results, name)

    def run(self, name=""):
        return Run.load(self.run_folder(name))

    def rows(self, table, name=""):
        with (self.run_folder(name).path / table).open(newline="", encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))


def named_causes(diagnosis):
    return [cause["cause"] for cause in diagnosis["causes"] if cause["cause"] != "unexplained"]


@contextlib.contextmanager
def busy_loops(cpus):
    loops = [subprocess.Popen(["taskset", "-c", str(cpu), "sh", "-c", "while :; do :; done"]) for cpu in cpus]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def leftovers(host):
    """What a run that is over must not have left on a machine."""
    processes = host.check_output("ps -eo stat=,args=").splitlines()
    words = ("qemu-system", "cvmlab", "iperf3", "ping -n", "bpftrace", "perf stat")
    found = [line for line in processes if any(word in line for word in words) and not line.startswith("Z")]
    domains = host.run("virsh -q list --all --name").stdout.split()
    return [line[:120] for line in found] + [name for name in domains if name.startswith("cvmlab-")]
