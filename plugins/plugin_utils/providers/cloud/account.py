"""What the lab has in a cloud, by the cloud's own list. This needs no state of OpenTofu."""

import hashlib
import importlib.util
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ....module_utils import system
from ...core.errors import LabError
from .table import Cloud

_LONGEST_TAG = 32  # with an instance's own name, it must fit GCP's 63 letters
_COMMAND_SECONDS = 1800


class Resource(NamedTuple):
    tag: str
    title: str
    removal: list[list[str]]  # arguments for the cloud's command line


def tag_of(run: str) -> str:
    """A run's name as every cloud accepts it. A tag is its own tag."""
    if len(run) <= _LONGEST_TAG and re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", run):
        return run
    words = re.findall("[a-z0-9]+", run.lower()[: _LONGEST_TAG - 9])
    return "-".join([*words, hashlib.sha256(run.encode()).hexdigest()[:8]])


@dataclass(frozen=True)
class Account:
    """The one that the cloud's command line is logged in to. A stand-in has none, and holds nothing."""

    cloud: Cloud
    zone: str

    def name(self) -> str:
        if not self.cloud.command:
            return ""
        try:
            if name := self._ask("account"):
                return str(name)
            raise LabError(f"{self.cloud.command} names no account.")
        except LabError as error:
            raise LabError(f"{error}\nLog in with {self.cloud.login}.") from None

    def resources(self) -> Iterator[Resource]:
        """Of all runs, in the order of removal. Each kind is listed only when its turn comes."""
        return map(Resource._make, self._ask("resources") if self.cloud.command else ())

    def remove(self, tag: str) -> list[str]:
        """Returns what it has removed. One failure does not keep the rest alive."""
        removed, problems = [], []
        for resource in self.resources():
            if resource.tag == tag:
                removed.append(resource.title)
                try:
                    for arguments in resource.removal:
                        self._run(*arguments)
                except LabError as error:
                    problems.append(str(error))
        if removed and (left := [resource.title for resource in self.resources() if resource.tag == tag]):
            raise LabError("\n".join([f"Still in {self.cloud.name}, and may be billed: {', '.join(left)}.", *problems]))
        return removed

    def _ask(self, question: str) -> Any:
        spec = importlib.util.spec_from_file_location("tagged", self.cloud.folder / "tagged.py")
        assert spec
        assert spec.loader
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return getattr(module, question)(lambda *arguments: json.loads(self._run(*arguments)), self.zone)

    def _run(self, *arguments: str) -> str:
        try:
            return system.run(self.cloud.command, *arguments, timeout=_COMMAND_SECONDS).stdout
        except system.CommandError as error:
            raise LabError(str(error)) from None
