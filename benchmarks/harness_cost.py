"""What the lab itself costs in hardware time, as ratios from one run on the sandbox.

Usage: python -m benchmarks.harness_cost [script] [client] [scale] [adaptive]
"""

import itertools
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from plugins.plugin_utils.planning.matrix import recipe_of
from plugins.plugin_utils.planning.request import Definition
from plugins.plugin_utils.store.folder import RunFolder
from plugins.plugin_utils.store.run import Run

ROOT = Path(__file__).resolve().parent.parent
# The thesis's ping and iperf3 cases at their full length. One stream: the guest has one emulated CPU.
FULL_LENGTH = {
    "ping": {"count": 100, "interval": 0.1},
    "iperf_tcp": {"seconds": 30},
    "iperf_udp": {"seconds": 30, "bytes": [64, 128, 256, 512, 1024, 1460], "mbit": 2},
}


@dataclass(frozen=True)
class Timed:
    folder: RunFolder
    run: Run
    seconds: float
    peak_mib: float

    @property
    def windows(self) -> list[tuple[float, float]]:
        return sorted((r.started, r.ended) for r in self.run.records if r.started and r.ended)


def play(results: Path, **variables: object) -> Timed:
    """From the command's start to its report. As on real machines, they are up and provisioned beforehand."""
    settings = {"lab_results_dir": str(results), "lab_stand_in": "", "lab_variants": "plain", **variables}
    command = ["ansible-playbook", "playbooks/network_remote.yml", "-e", json.dumps(settings)]
    started = time.monotonic()
    process = subprocess.Popen(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)  # its peak is the largest among it and its workers
    seconds = time.monotonic() - started
    if status:
        sys.exit(f"The run failed; see {results}.")
    folder = RunFolder.find(results)
    return Timed(folder, Run.load(folder), seconds, usage.ru_maxrss / 1024)


def against_script(scratch: Path) -> None:
    # The script finds the guest's files on the host, and so must the lab.
    play(scratch / "warm-up", lab_hosts="host-a", lab_boots=1, lab_benchmarks="ping")
    lab = play(scratch / "lab", lab_hosts="host-a", lab_boots=1, lab_settings=FULL_LENGTH)
    (scratch / "steps").write_text("".join(f"{step}\n" for step in _steps(lab)))
    # Or the hypervisor would remove the lab's guests, and with them the script's, a few seconds after the run.
    subprocess.run(["ansible-playbook", "playbooks/cleanup.yml"], cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
    state = ROOT / ".cvmlab"
    arguments = [state / "sandbox/ssh_config", "host-a", "client", "198.18.1.10", state / "guest/login_key"]
    started = time.monotonic()
    subprocess.run(["bash", ROOT / "benchmarks/by_hand.sh", *arguments, scratch / "steps", scratch], check=True)
    script = time.monotonic() - started
    print(f"lab {lab.seconds:.1f} s, script {script:.1f} s: ratio {lab.seconds / script:.3f} (target 1.10)")
    gaps = [started - ended for (_, ended), (started, _) in itertools.pairwise(lab.windows)]
    print(
        f"over a tool's own time: mean {statistics.fmean(gaps):.3f} s, median {statistics.median(gaps):.3f} s, "
        f"largest {max(gaps):.3f} s, with server starts (target 0.5 s)"
    )


def client_use(scratch: Path) -> None:
    lab = play(scratch, lab_boots=2, lab_benchmarks="iperf_tcp", lab_settings=FULL_LENGTH)
    busy = sum(ended - started for started, ended in lab.windows)
    span = lab.windows[-1][1] - lab.windows[0][0]
    print(f"client measuring {busy:.1f} s of the {span:.1f} s from first to last: {busy / span:.1%} (target 90%)")


def scale(scratch: Path) -> None:
    pings = {"ping": {"count": 1, "bytes": list(range(16, 516))}}
    small, large = (
        play(scratch / str(boots), lab_hosts="host-a", lab_boots=boots, lab_benchmarks="ping", lab_settings=pings)
        for boots in (1, 10)
    )
    for lab in (small, large):
        count = len(lab.windows)
        print(f"{count} measurements: {lab.seconds / count * 1000:.0f} ms each in all, peak {lab.peak_mib:.0f} MiB")
    in_all = (large.seconds / len(large.windows)) / (small.seconds / len(small.windows))
    print(
        f"ratios: time in all {in_all:.2f}, time from one to the next {_pace(large) / _pace(small):.2f}, "
        f"memory {large.peak_mib / small.peak_mib:.2f} (target 1.2)"
    )


def adaptive(scratch: Path) -> None:
    """A noisy ping and quiet UDP cases. The fixed plan would give all of them as many boots as the ping gets."""
    cases = {"iperf_udp": {"seconds": 5, "bytes": [512, 1024, 1460], "mbit": 2}}
    lab = play(
        scratch,
        lab_hosts="host-a",
        lab_variants="plain,plain-swiotlb",
        lab_benchmarks="ping,iperf_udp",
        lab_settings=cases,
        lab_target_width=6,
    )
    plan = lab.run.plan
    for case, boots in Counter(case for boot in plan.boots for case in boot.cases).items():
        print(f"{case}: {boots} boots")
    seconds = {attempt.boot: attempt.ended - attempt.started for attempt in lab.run.attempts if attempt.ended}
    whole = statistics.fmean(seconds[boot.id] for boot in plan.boots if len(boot.cases) == len(plan.cases))
    spent, fixed = sum(seconds.values()), whole * len(plan.boots)
    print(f"{spent:.0f} s in {len(plan.boots)} boots; with all cases in each, {fixed:.0f} s: ratio {spent / fixed:.2f}")


def _pace(lab: Timed) -> float:
    return statistics.median(later[0] - earlier[0] for earlier, later in itertools.pairwise(lab.windows[-500:]))


def _steps(lab: Timed) -> list[str]:
    plan, steps = lab.run.plan, []
    definition = Definition.model_validate(plan.definition)
    for boot in plan.boots:
        xml = lab.folder.attempt_dir(boot.id, 1) / "domain.xml"
        recipes = [recipe_of(definition, plan.cases[case], boot.host, boot.size) for case in boot.cases]
        steps.append(f"boot {xml}")
        steps += {f"serve {shlex.join(recipe.server.command)}" for recipe in recipes if recipe.server}
        steps += [f"run {shlex.join(argv)}" for recipe in recipes for argv in (recipe.prepare, recipe.command) if argv]
        steps.append(f"stop {re.findall(r'<name>(.*)</name>', xml.read_text())[0]}")
    return steps


if __name__ == "__main__":
    parts = {"script": against_script, "client": client_use, "scale": scale, "adaptive": adaptive}
    subprocess.run(["ansible-playbook", "playbooks/provision.yml"], cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder_name:
            parts[name](Path(folder_name))
