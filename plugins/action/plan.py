"""Check the request, and freeze it into a run's plan.json. Contacts no machine."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from ansible import context
from ansible.errors import AnsibleError
from ansible.template import trust_as_template

from ..plugin_utils.attestation.settings import Settings as AttestationSettings
from ..plugin_utils.core.action_base import LabAction, plain, say
from ..plugin_utils.core.errors import unknown
from ..plugin_utils.core.typed_input import items
from ..plugin_utils.lab.inventory import read_inventory
from ..plugin_utils.planning.builds import builds_of
from ..plugin_utils.planning.command_line import verbatim, with_whole_values
from ..plugin_utils.planning.declarations import REPLAY, load_declarations, packages_of
from ..plugin_utils.planning.fit import typed_demands
from ..plugin_utils.planning.matrix import spans_hosts
from ..plugin_utils.planning.names import known_variables
from ..plugin_utils.planning.request import Limits, Request, define, read_variables
from ..plugin_utils.providers.provider import provider_of
from ..plugin_utils.remote.controller import holder_name
from ..plugin_utils.replay import start as replaying
from ..plugin_utils.replay.inputs import store_inputs
from ..plugin_utils.replay.study import Original, Replay
from ..plugin_utils.running.adaptive import with_target
from ..plugin_utils.running.added_boots import Goal
from ..plugin_utils.running.check_mode import check_lines
from ..plugin_utils.running.lab_version import lab_version
from ..plugin_utils.running.overview import sweep_lines
from ..plugin_utils.running.start import open_run, preview_run
from ..plugin_utils.tees.registry import TEE_NAMES
from ..plugin_utils.workloads import first_try, reading


class ActionModule(LabAction):
    ARGUMENTS = {
        "request": {"type": "dict", "required": True},
        "goal": {"type": "dict", "required": True},
        "limits": {"type": "dict", "required": True},
        "benchmark_paths": {"type": "raw", "default": []},
        "backports_kernel_tees": {"type": "list", "elements": "str", "default": []},
        "results_dir": {"type": "str", "required": True},
        "run": {"type": "str", "default": ""},
        "resume": {"type": "bool", "default": True},
        "first_try": {"type": "bool", "default": False},
        "replay": {"type": "str", "default": ""},
        "host_map": {"type": "raw", "default": ""},
        "purpose": {"choices": ["measure", "preview", "visit"], "default": "measure"},
    }

    def perform(self, args: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        described, options = self._workload_variables(task_vars)
        typed = with_whole_values((args["request"], args["goal"], args["limits"], described), options)
        request, goal = with_target(read_variables(Request, typed[0]), read_variables(Goal, typed[1]))
        limits = read_variables(Limits, typed[2])
        if wrong := [tee for tee in args["backports_kernel_tees"] if tee not in TEE_NAMES]:
            raise unknown("lab_backports_kernel_tees", wrong[0], TEE_NAMES)
        AttestationSettings.parse(task_vars["hostvars"]["localhost"].get("lab_attestation", {}))
        inventory = read_inventory(task_vars["groups"], task_vars["hostvars"])
        results, name, visit = Path(args["results_dir"]), (args["run"] or "").strip(), args["purpose"] == "visit"
        declarations = load_declarations(items(args["benchmark_paths"]))
        replay = None
        if request.playbook == REPLAY:
            original = Original.open(args["replay"], results)
            replay = Replay.of(original, request, inventory, declarations, args["host_map"])
            own, request = replay.workloads, replay.request
            name = replaying.replay_name(original, results, name, args["resume"] and not args["first_try"])
            say("\n".join(replaying.opening_lines(replay)))
        else:
            own = reading.Reader(declarations, results, self._expand, say).read(typed[3])
        if args["first_try"]:
            request = first_try.one_boot(request, inventory)
            goal, limits = Goal(), limits.model_copy(update={"attempts": 1})
        definition = replay.definition if replay else define(request, inventory, declarations | own.declarations)
        if args["first_try"]:
            definition = first_try.first_cases(definition)

        if self._task.check_mode:
            say("\n".join(check_lines(definition, request)))
            return {"hosts": [], "joint_hosts": [], "client": "", "provider": inventory.provider}
        if args["purpose"] == "preview":
            opened = preview_run(results, name, definition, request)
        else:
            resume = args["resume"] and not (visit or args["first_try"])
            opened = open_run(results, name, definition, request, resume)
            own.store(definition, opened.folder.path)
            store_inputs(opened.folder.path, opened.plan, definition)
            if replay:
                replaying.write_note(opened.folder, replay, opened.plan)
        if not visit:
            say("\n".join([*opened.lines, *sweep_lines(opened.plan, definition)]))

        plan = opened.plan
        cases = {case_id for boot in plan.boots if not boot.skip for case_id in boot.cases}
        remote = any(plan.cases[case_id].locality == "remote" for case_id in cases)
        return {
            "run_dir": str(opened.folder.path),
            "holder": holder_name(plan.name),
            "code": lab_version().checksum,
            "provider": inventory.provider,
            "hosts": definition.inventory.hosts,
            "client": next(iter(inventory.clients)) if remote else "",
            "local_load": any(plan.cases[case_id].locality == "local" for case_id in cases),
            "goal": goal.model_dump(),
            **limits.model_dump(),
            "joint_hosts": sorted({host for boot in plan.boots if spans_hosts(boot) for host in boot.guest_hosts}),
            "all_packages": {place: packages_of(declarations, place) for place in ("guest", "driver")},
            "typed": typed_demands(request),
            "questions": provider_of(definition).questions(plan),
            "first_try": args["first_try"],
            "replayed": str(replay.original.folder.path) if replay else "",
            "workloads": reading.workload_builds(definition, opened.folder.path),
            **builds_of(plan, definition),
        }

    def _workload_variables(self, task_vars: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
        """As they are written, without lab_; and the -e options that remain."""
        variables = plain({key: task_vars.get(f"lab_{key}") for key in reading.VARIABLES})
        options = list(context.CLIARGS.get("extra_vars") or ())
        for key in ("command", "workloads"):
            variables[key], options = verbatim(f"lab_{key}", variables[key], options, _is_variable)
        if isinstance(variables["workloads"], str) and variables["workloads"].startswith("{{"):
            variables["workloads"] = plain(self._templar.template(task_vars["lab_workloads"]))  # another variable
        return variables, options

    def _expand(self, text: str) -> str:
        """Text that is no working template stays as it is, and is then refused under its own name."""
        with suppress(AnsibleError):
            return str(self._templar.template(trust_as_template(text)))
        return text


def _is_variable(name: str) -> bool:
    return name.startswith(("lab_", "ansible_")) or name in known_variables().public
