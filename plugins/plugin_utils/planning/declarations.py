"""What a benchmark role declares in its vars/main.yml. docs/adding-a-benchmark.md is the reference."""

import functools
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import Field, ValidationError, model_validator

from ..core.errors import LabError, malformed, unknown
from ..core.near_miss import meant
from ..lab.machines import Model
from ..lab.needs import MOST_GUESTS
from ..store.model import Benchmark, Locality, Metric
from ..workloads.frozen import FrozenWorkload
from .inheritance import expand
from .ranges import Range

BUNDLED_ROLES = Path(__file__).resolve().parents[3] / "roles"
BUNDLED = "cvmlab.bench."
PLAYBOOKS = BUNDLED_ROLES.parent / "playbooks"
WHOLE_STUDY = "site"
DATAPATH = "datapath"
TUNER = "tune_polling"
DIAGNOSIS = "diagnose"
REPLAY = "replay"
NETWORK = "network"
SERVICES = "services"
WORKLOAD = "workload"
# What `network` stands for, and where each has its load generator.
NETWORK_PLAYBOOKS: dict[str, Locality] = {"network_remote": "remote", "network_local": "local"}
# The lab gives these to every network benchmark.
NETWORK_AXES: dict[str, list[Any]] = {"guests": [1], "ipsec": [False]}
_NETWORK_RANGES = {"guests": Range(type="int", min=1, max=MOST_GUESTS), "ipsec": Range(type="bool")}
_SafeLoader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class Packages(Model):
    guest: list[str] = []
    layer: list[str] = []  # unpacked on a disk of their own, which only this benchmark's guests get
    driver: list[str] = []


class Work(Model):
    """How much work a measurement did: the parser's `metric`, divided by `per`."""

    unit: str
    metric: str
    per: float = 1


class Declaration(Model):
    role: str  # filled in by the loader
    title: str
    playbook: str  # `network` stands for network_remote and network_local
    also_in: dict[str, dict[str, Any]] = {}  # further playbooks, each with the settings that differ there
    runs_in: Literal["driver", "guest"] = "driver"  # where a role leaves it out, the loader decides
    packages: Packages = Packages()
    layer: bool = False  # the role's tasks build a disk that the guest mounts at /opt/<name>
    dpdk: bool = False  # it has a server for guests whose NIC belongs to DPDK
    axes: dict[str, list[Any]] = {}
    settings: dict[str, Any] = {}
    choices: dict[str, list[str]] = {}  # the allowed values of an axis or setting
    # Not stored with a run: a range does not change what a measurement means.
    ranges: dict[str, Range] = Field(default={}, exclude=True)
    metrics: list[Metric] = Field(min_length=1)
    work: Work | None = None
    case: dict[str, Any]  # a template of recipes.Recipe
    workload: FrozenWorkload | None = None  # filled in by the lab, for an entry of lab_workloads

    @model_validator(mode="after")
    def _add_network_axes(self) -> Self:
        if self.playbook == NETWORK:
            self.axes = {**self.axes, **NETWORK_AXES}
            self.ranges = {**self.ranges, **_NETWORK_RANGES}
        return self

    def benchmark(self) -> Benchmark:
        work_unit = self.work.unit if self.work else ""
        return Benchmark(title=self.title, metrics=self.metrics, work_unit=work_unit)


def load_declarations(role_paths: Iterable[str] = ()) -> dict[str, Declaration]:
    """The bundled benchmarks, and every bench_<name> role in `role_paths`."""
    declarations = {}
    for folder in (BUNDLED_ROLES, *(Path(path).expanduser().absolute() for path in role_paths)):
        if not folder.is_dir():
            raise LabError(f"lab_benchmark_paths: {folder} is not a folder.")
        for path in sorted(folder.glob("bench_*/vars/main.yml")):
            role = path.parent.parent
            reference = BUNDLED + role.name if folder == BUNDLED_ROLES else str(role)
            declarations[role.name.removeprefix("bench_")] = _load(path, f"{role.name}_declaration", reference)
    return declarations


def packages_of(declarations: Mapping[str, Declaration], *places: str) -> list[str]:
    """`places` are fields of Packages."""
    return sorted({name for d in declarations.values() for place in places for name in getattr(d.packages, place)})


def role_folder(reference: str) -> Path:
    """Of a declaration's `role`."""
    return BUNDLED_ROLES / reference.removeprefix(BUNDLED) if reference.startswith(BUNDLED) else Path(reference)


def read_yaml(path: Path) -> Any:
    return yaml.load(path.read_text(), _SafeLoader)


def _load(path: Path, variable: str, role: str) -> Declaration:
    """These checks are not the model's, since a stored run must open with whatever was accepted when it began."""
    try:
        fields = expand(path.parents[1].name.removeprefix("bench_"), functools.partial(_read_beside, path))
        declaration = Declaration.model_validate({**fields, "role": role})
    except ValidationError as error:
        raise malformed(variable, error) from None
    except (yaml.YAMLError, KeyError, TypeError) as error:
        raise LabError(f"{path} must be YAML that defines the mapping {variable}: {error}") from None
    if NETWORK in declaration.also_in:
        declaration.also_in = dict.fromkeys(NETWORK_PLAYBOOKS, declaration.also_in.pop(NETWORK)) | declaration.also_in
    _check_playbook_names(variable, declaration)
    _check_ranges(variable, declaration)
    declaration.runs_in = _runs_in(variable, declaration)
    return declaration


def _read_beside(path: Path, name: str) -> Any:
    """The declaration of a benchmark in the same folder as the one at `path`, or else of a bundled one."""
    for folder in (path.parents[2], BUNDLED_ROLES):
        if (found := folder / f"bench_{name}/vars/main.yml").is_file():
            return read_yaml(found)[f"bench_{name}_declaration"]
    raise LabError(f"{path}: extends names {name!r}, which is neither beside it nor a bundled benchmark.")


@functools.cache
def _benchmark_playbooks() -> list[str]:
    return [NETWORK, *(path.stem for path in PLAYBOOKS.glob("*.yml") if "lab_playbook:" in path.read_text())]


def _check_playbook_names(variable: str, declaration: Declaration) -> None:
    """A name that is near none is that of a playbook of the user's own."""
    for key, name in (("playbook", declaration.playbook), *(("also_in", name) for name in declaration.also_in)):
        stem = name.removesuffix(".yml")
        if right := meant(stem, _benchmark_playbooks()) or (stem != name and stem):
            raise LabError(f"{variable}.{key}: {name!r} is not a benchmark playbook. Did you mean {right}?")


def _check_ranges(variable: str, declaration: Declaration) -> None:
    defaults = {key: [value] for key, value in declaration.settings.items()} | declaration.axes
    for key, allowed in declaration.ranges.items():
        if key not in defaults:
            raise unknown(f"{variable}.ranges", key, defaults)
        for value in defaults[key]:
            if allowed.read(value) is None:
                raise LabError(f"{variable}: the default {value!r} of {key} does not fit. Allowed: {allowed}.")


def _runs_in(variable: str, declaration: Declaration) -> Literal["driver", "guest"]:
    """A tool outside the guest that sends it nothing would measure the same machine for every variant."""
    playbooks = {declaration.playbook, *declaration.also_in}
    if declaration.runs_in == "guest":
        if remote := sorted(playbooks & {NETWORK, "network_remote"}):
            raise LabError(
                f"{variable}: playbook {remote[0]} sends its load from the client, and runs_in is guest. Allowed: "
                "runs_in: driver, or another playbook, such as network_local for traffic between guests."
            )
        return "guest"
    commands = str([declaration.case.get(step) for step in ("prepare", "command")])
    uses_address = re.search(r"\{[{%](?:(?![}%]\}).)*\baddress(es)?\b", commands.replace("\\n", " "))
    if uses_address or declaration.playbook in (NETWORK, *NETWORK_PLAYBOOKS):
        return "driver"
    if "runs_in" in declaration.model_fields_set or declaration.packages.driver or "network_remote" in playbooks:
        raise LabError(
            f"{variable}: the command would run outside the guest and never uses its address, so it would not "
            "measure the guest. Allowed: runs_in: guest, or a command with {{ address }}."
        )
    return "guest"
