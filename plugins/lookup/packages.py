"""The packages that the declared benchmarks need."""

DOCUMENTATION = """
name: packages
short_description: The Debian packages that benchmarks need in one place
description:
  - All declared benchmarks count, so that machines and the guest image do not depend on a run's choice.
  - That includes your own, in the folders of the variable C(lab_benchmark_paths).
author: The cvmlab maintainers
options:
  _terms:
    description: V(guest) for the guest image, or V(driver) for the machines that send load.
    required: true
"""

EXAMPLES = """
- name: Install the load generators
  ansible.builtin.apt:
    name: "{{ query('cvmlab.bench.packages', 'driver') }}"
"""

RETURN = """
_list: {description: "The packages' names, sorted and each once.", type: list, elements: str}
"""

from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..plugin_utils.core.errors import LabError
from ..plugin_utils.core.typed_input import items
from ..plugin_utils.planning.declarations import load_declarations, packages_of


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Any = None, **kwargs: Any) -> list[str]:
        try:
            declared = load_declarations(items(self._templar.template(variables.get("lab_benchmark_paths"))))
        except LabError as error:
            raise AnsibleError(str(error)) from None
        return packages_of(declared, *terms)
