"""The lab's speed against an earlier commit's, as ratios from one run. It needs root and an otherwise idle machine.

Usage: python -m benchmarks.speed [--against COMMIT] [report] [import] [fresh] [second] [added]

The last three parts remove the sandbox, and build everything again in caches of their own.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from plugins.plugin_utils.store.folder import RunFolder
from plugins.plugin_utils.store.run import Run

ROOT = Path(__file__).resolve().parent.parent
FIRST_RELEASE = "68e6bc9"
# harness_cost's cases at a tenth of their length: what the lab adds does not depend on it.
_SHORT_SCRIPT = """
import pathlib, sys
from benchmarks import harness_cost as cost
cost.FULL_LENGTH["ping"]["count"] = 10
cost.FULL_LENGTH["iperf_tcp"]["seconds"] = cost.FULL_LENGTH["iperf_udp"]["seconds"] = 3
play = cost.play
cost.play = lambda results, **variables: play(results, lab_cache_dir=sys.argv[2], **variables)
cost.against_script(pathlib.Path(sys.argv[1]))
"""


@dataclass(frozen=True)
class Clone:
    folder: Path

    @classmethod
    def of(cls, commit: str, folder: Path) -> "Clone":
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, folder], check=True)
        subprocess.run(["git", "-C", folder, "checkout", "--quiet", "--detach", commit], check=True)
        return cls(folder)

    @property
    def cache(self) -> Path:
        return self.folder.with_suffix(".cache")

    def run(self, *argv: str | Path) -> tuple[float, str]:
        """Its seconds and its output."""
        environment = os.environ | {"PATH": f"{self.folder}/.venv/bin:{os.environ['PATH']}"}
        started = time.monotonic()
        done = subprocess.run(
            argv, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        if done.returncode:
            sys.exit(f"{argv} failed in {self.folder}:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        return time.monotonic() - started, done.stdout

    def play(self, playbook: str, **variables: object) -> float:
        variables |= {"lab_cache_dir": self.cache}
        return self.run("ansible-playbook", f"playbooks/{playbook}.yml", "-e", json.dumps(variables, default=str))[0]


def fresh(clone: Clone) -> float:
    """`make run` without .venv and without a cache."""
    return clone.run("make", "run", f"ARGS=-e lab_cache_dir={clone.cache}")[0]


def second(clone: Clone) -> float:
    """From the command to the start of the first measurement, once the sandbox is up."""
    results, one_round = clone.folder / "second", {"lab_boots": 1, "lab_benchmarks": "ping"}
    if not (clone.folder / ".cvmlab/sandbox").exists():
        clone.play("network_remote", **one_round)
    started = time.time()
    clone.play("network_remote", lab_results_dir=results, **one_round)
    return min(record.started for record in Run.load(RunFolder.find(results)).records if record.started) - started


def added(clone: Clone) -> float:
    """What the lab takes beyond a shell script with the same boot and commands."""
    if not (clone.folder / ".cvmlab/sandbox").exists():
        clone.play("provision")
    with tempfile.TemporaryDirectory() as scratch:
        printed = clone.run("python", "-c", _SHORT_SCRIPT, scratch, clone.cache)[1]
    lab, script = map(float, re.findall(r"(?:lab|script) ([\d.]+) s", printed))
    return lab - script


def report(clone: Clone) -> float:
    """5,000 measurements with all their figures."""
    clone.run("python", "-m", "benchmarks.report_scale", clone.folder / "large", "5000")
    return clone.play("report", lab_results_dir=clone.folder / "large")


def importing(clone: Clone) -> float:
    """50,000 rows: 5 boots of 4 variants in 2,500 cases, with the report."""
    dice, table = random.Random(1), clone.folder / "rows.csv"
    rows = (
        f"host{case % 5},remote,tool{case % 25},case {case // 25},medium,{variant},{boot},"
        f"rate,{dice.gauss(1000 - 20 * len(variant), 20):.1f},op/s,higher"
        for case in range(2500)
        for variant in ("plain", "plain-swiotlb", "snp", "snp-poll")
        for boot in range(1, 6)
    )
    table.write_text("\n".join(["host,locality,benchmark,case,size,variant,boot,metric,value,unit,better", *rows]))
    return clone.play("import", lab_import=table, lab_results_dir=clone.folder / "imported")


# In the order in which they run, each with its target.
PARTS: dict[str, tuple[Callable[[Clone], float], float]] = {
    "fresh": (fresh, 0.7),
    "second": (second, 0.5),
    "added": (added, 0.3),
    "report": (report, 0.35),
    "import": (importing, 0.35),
}
_ON_THE_SANDBOX = {"fresh", "second", "added"}


def measure(commit: str, names: list[str]) -> dict[str, float]:
    remove_sandbox = ["ansible-playbook", "playbooks/sandbox.yml", "-e", "sandbox_state=absent"]
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        Path(scratch).chmod(0o755)
        clone, seconds = Clone.of(commit, Path(scratch, "lab")), {}
        if uses_sandbox := _ON_THE_SANDBOX & set(names):
            Clone(ROOT).run(*remove_sandbox)
        try:
            for name in (name for name in PARTS if name in names):
                if name != "fresh":
                    clone.run("make", "setup")
                seconds[name] = PARTS[name][0](clone)
                print(f"{commit} {name}: {seconds[name]:.1f} s", flush=True)
        finally:
            if uses_sandbox:
                Clone(ROOT).run(*remove_sandbox)
        return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default=FIRST_RELEASE)
    parser.add_argument("parts", nargs="*", metavar="part", help=", ".join(PARTS))
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - PARTS.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    before, after = (measure(commit, arguments.parts or list(PARTS)) for commit in (arguments.against, "HEAD"))
    ratios = {name: after[name] / before[name] for name in after}
    for name, ratio in ratios.items():
        print(f"{name}: {after[name]:.1f} s against {before[name]:.1f} s: {ratio:.2f} (target {PARTS[name][1]})")
    return int(any(ratio > PARTS[name][1] for name, ratio in ratios.items()))


if __name__ == "__main__":
    sys.exit(main())
