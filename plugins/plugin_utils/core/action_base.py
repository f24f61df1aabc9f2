"""What all of the collection's action plugins share."""

import gc
import json
from typing import Any, ClassVar

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase
from ansible.utils.display import Display

from ..remote.controller import end_on_lost_interrupt, end_workers_with_controller
from .errors import LabError

# Ansible loads an action in the controller before it forks the task's worker, whichever callback is active.
end_workers_with_controller()
end_on_lost_interrupt()
# At Python's default, each worker looks for cycles in the controller's heap, and so copies its pages.
gc.freeze()
gc.set_threshold(100_000)


class LabAction(ActionBase):
    """Checks the task's arguments against ARGUMENTS, and turns a LabError into a plain failure."""

    ARGUMENTS: ClassVar[dict[str, dict[str, Any]]] = {}
    _requires_connection = False

    def perform(self, args: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        _, args = self.validate_argument_spec(self.ARGUMENTS)
        try:
            return {"changed": False, **self.perform(plain(args), task_vars or {})}
        except LabError as error:
            raise AnsibleActionFail(str(error), show_content=False) from None
        except OSError as error:
            raise AnsibleActionFail(f"On the controller: {error}", show_content=False) from None


def plain(value: Any) -> Any:
    """A copy made of built-in types: Ansible's own are lazy and tagged."""
    return json.loads(json.dumps(value, default=str))


def failure_text(result: dict[str, Any]) -> str:
    """A failed task's message, or that of its first failed item."""
    failed = next((item for item in result.get("results", []) if item.get("failed")), result)
    return " ".join(str(failed.get("msg", "no reason was given")).split()).removeprefix("Task failed: ")


def say(text: str) -> None:
    """Print for the person at the console, whichever callback is active."""
    Display().display(text)
