"""The documentation of the action plan."""

DOCUMENTATION = """
module: plan
short_description: Check what is to be measured, and write a run's plan
description:
  - >-
    Reads the inventory and the benchmarks' declarations, and writes C(plan.json) in a new or continued run. Contacts no
    machine.
  - The role C(cvmlab.bench.lab) calls it with the C(lab_*) variables, and documents each of them.
  - >-
    C(lab_workloads), C(lab_command), C(lab_command_files) and C(lab_command_packages) are read from the task's
    variables as they are written, because Ansible would template an option's text. An image's registry is contacted.
  - In check mode it prints the plan, writes nothing, and returns no hosts.
author: The cvmlab maintainers
options:
  request:
    description: >-
      What to measure. A key is the name of a variable without C(lab_), such as C(playbook), C(profile), C(variants) or
      C(settings). C(profiles) and C(size_table) are required.
    type: dict
    required: true
  goal:
    description: >-
      When to add boots, as C(target_width), C(max_boots) and C(time_budget). Without a target, none is added.
    type: dict
    required: true
  limits:
    description: C(attempts), C(boot_timeout) and C(lease_seconds), all required.
    type: dict
    required: true
  benchmark_paths:
    description: Folders that hold your own benchmark roles; a list, or one comma-separated string.
    type: raw
    default: []
  backports_kernel_tees:
    description: The value of C(lab_backports_kernel_tees), which is only checked here.
    type: list
    elements: str
    default: []
  results_dir: {description: The folder that holds the runs., type: str, required: true}
  run:
    description: >-
      The run's name. Empty continues an unfinished run of the same study, or names a new one; a preview is then
      C(plan-PROFILE).
    type: str
    default: ""
  resume: {description: Whether a run that has begun may be continued., type: bool, default: true}
  first_try:
    description: Whether to plan only one boot, with the first case of each benchmark, and to make it only once.
    type: bool
    default: false
  replay:
    description: With the playbook V(replay) in O(request), the folder of the run whose study is planned again.
    type: str
    default: ""
  host_map:
    description: Maps hosts of O(replay) to hosts of the inventory, where their TEEs shall not decide.
    type: raw
    default: ""
  purpose:
    description: >-
      V(measure) claims the run for this playbook. V(preview) claims nothing, prints the plan and writes the guests'
      definitions. V(visit), for a guest that is not part of a study, is like V(measure), but prints nothing and never
      continues a run.
    type: str
    choices: [measure, preview, visit]
    default: measure
"""

EXAMPLES = """
- name: Preview the profile quick, with the tables from the defaults of the role lab
  cvmlab.bench.plan:
    request:
      playbook: network_remote
      profile: quick
      profiles: "{{ lab_profiles }}"
      size_table: "{{ lab_size_table }}"
    goal: {}
    limits:
      attempts: 3
      boot_timeout: 10m
      lease_seconds: 60
    results_dir: /srv/reports
    purpose: preview
  register: lab_plan
"""

RETURN = """
run_dir: {description: The run's folder., returned: success, type: str}
holder: {description: This run's name for M(cvmlab.bench.lease)., returned: success, type: str}
code: {description: The checksum of this cvmlab's code., returned: success, type: str}
hosts: {description: The run's hypervisors., returned: success, type: list, elements: str}
client: {description: The client's name. Empty if no case needs it., returned: success, type: str}
first_try: {description: From O(first_try)., returned: success, type: bool}
replayed: {description: The folder of O(replay). Empty for other runs., returned: success, type: str}
workloads:
  description: What the role C(cvmlab.bench.workload) needs to build each of your own workloads, by name.
  returned: success
  type: dict
local_load: {description: Whether a case has its load generator on the hypervisor., returned: success, type: bool}
goal:
  description: O(goal) with its defaults, and the budget in seconds.
  returned: success
  type: dict
attempts: {description: From O(limits)., returned: success, type: int}
boot_timeout:
  description: From O(limits), in seconds.
  returned: success
  type: float
lease_seconds: {description: From O(limits)., returned: success, type: float}
joint_hosts:
  description: The hypervisors of boots with guests on several hosts.
  returned: success
  type: list
  elements: str
all_packages:
  description: The Debian packages that all known benchmarks need in the C(guest) and on the C(driver).
  returned: success
  type: dict
typed:
  description: Which of V(sizes) and V(guests) the user chose, for M(cvmlab.bench.record_machine).
  returned: success
  type: list
  elements: str
questions:
  description: Options for M(cvmlab.bench.guest_abilities), for each hypervisor that needs any.
  returned: success
  type: dict
layers:
  description: >-
    The C(name), C(role), C(settings) and C(variants) of each benchmark that builds a disk. There is one for each swept
    value that the role reads, and C(key) tells them apart.
  returned: success
  type: list
  elements: dict
package_layers:
  description: The Debian packages of each disk of packages, by the disk's name.
  returned: success
  type: dict
tees:
  description: The values of C(lab_tee) among the hypervisors that have boots to make.
  returned: success
  type: list
  elements: str
stacks:
  description: The stacks with a kernel or files to build, by name.
  returned: success
  type: dict
"""
