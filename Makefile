PYTHON ?= python3
VENV := $(CURDIR)/.venv
export PATH := $(VENV)/bin:$(PATH)

# Root is needed to build Debian roots and to start the sandbox. Ansible asks for the password only if sudo would.
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)
ASK := $(if $(SUDO),$(shell sudo -kn true 2>/dev/null || echo --ask-become-pass))
# Ansible does not recognise the password prompt of Ubuntu's sudo-rs.
export ANSIBLE_BECOME_EXE ?= $(if $(wildcard /usr/bin/sudo.ws),sudo.ws,sudo)
# pip would take minutes to compile these. The rest is compiled, or with PYTHONDONTWRITEBYTECODE every command would.
UNCOMPILED := ansible_collections|ansible_test|tests|typeshed|mypyc?|pip|setuptools
PLAY = $(VENV)/bin/ansible-playbook $(ASK)
# The Molecule scenarios of single roles. The slow ones install packages in a bare root, or need the nested lab.
QUICK_ROLES := guest_image guest_layer guest_stack host_libvirt host_network memtier restore
SLOW_ROLES := client host_packages boot_parameters host_confidential host_tuning network_manager

.PHONY: run setup test lint test-unit test-sandbox test-roles test-faults test-studies test-nested test-vms test-kernel clean distclean lock role-docs help
.PHONY: test-cloud test-diagnoses test-ansible test-ansible-oldest test-ansible-newest

run: .venv/runnable ## Run the whole lab in a sandbox on this machine (the default); ARGS goes to ansible-playbook
	@$(if $(SUDO),echo "Root (through sudo) is needed to install Debian's build tools and to build and start the sandbox.")
	@$(PLAY) playbooks/network_remote.yml $(ARGS)

setup: .venv/installed ## Install Ansible and the other Python tools into .venv

.venv/installed: requirements.txt
.venv/runnable: requirements-run.txt
.venv/installed .venv/runnable:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "cvmlab needs Python 3.11 or newer: set PYTHON.")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { \
		echo "Installing python3-venv, which needs root."; $(SUDO) apt-get update && $(SUDO) apt-get install -y python3-venv; }
	@echo "Installing Ansible and the other Python tools into .venv."
	@$(PYTHON) -m venv .venv
	@.venv/bin/pip install --quiet --no-compile --no-deps --requirement $<
	@.venv/bin/python -m compileall -qq -j 0 -x '/($(UNCOMPILED))/' .venv/lib
	@touch $@ .venv/runnable

# The sandbox keeps about one core busy, and the others take turns on the second.
test: setup ## Run lint, test-unit and test-sandbox
	$(MAKE) --no-print-directory --jobs=2 --output-sync=target test-sandbox lint test-unit

lint: setup ## Run yamllint, ruff, mypy, ansible-lint and ansible-test sanity
	$(VENV)/bin/yamllint --strict .
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	$(VENV)/bin/ansible-lint
	tools/sanity

test-unit: setup ## Run the unit and playbook tests in tests/
	$(VENV)/bin/pytest --quiet --numprocesses=auto

# The lock file pins the newest ansible-core for the newest Python. The oldest is the floor in meta/runtime.yml.
OLDEST_PYTHON ?= 3.11
NEWEST_PYTHON ?= 3.13
OLDEST_CORE = $(shell sed -n 's/^requires_ansible: ">=\([0-9.]*\).*/\1/p' meta/runtime.yml)

# Arguments: the environment's name, its Python, and a requirement that replaces the pinned one.
define test_ansible
	uv venv --quiet --allow-existing --python $(2) $(VENV)/$(1)
	uv pip install --quiet --python $(VENV)/$(1) --no-deps --requirement requirements.txt
	$(if $(3),uv pip install --quiet --python $(VENV)/$(1) --no-deps $(3))
	$(VENV)/$(1)/bin/ansible --version | head -n 1
	PYTHONDONTWRITEBYTECODE= $(VENV)/$(1)/bin/pytest --quiet tests/playbooks tests/unit/test_plugin_docs.py tests/unit/test_collection.py
endef

test-ansible: test-ansible-oldest test-ansible-newest ## Run the playbook tests on the oldest and the newest ansible-core, with uv

test-ansible-oldest:
	$(call test_ansible,oldest,$(OLDEST_PYTHON),ansible-core==$(OLDEST_CORE))

test-ansible-newest:
	$(call test_ansible,newest,$(NEWEST_PYTHON))

test-sandbox: setup ## Run Molecule on the sandbox: the quick scenarios of single roles, then the whole lab
	$(VENV)/bin/molecule test $(addprefix --scenario-name=,$(QUICK_ROLES))
	$(VENV)/bin/molecule test

test-roles: setup ## Run the Molecule scenario of each role, or of those in ROLES
	$(VENV)/bin/molecule test $(addprefix --scenario-name=,$(or $(ROLES),$(QUICK_ROLES) $(SLOW_ROLES)))

test-faults: setup ## Inject every fault into runs on the sandbox
	$(PLAY) playbooks/provision.yml
	CVMLAB_ALL_FAULTS=1 $(VENV)/bin/pytest --verbose molecule/default/tests/test_faults.py molecule/default/tests/test_selftest.py

test-studies: setup ## Run the benchmarks and studies that `make test` leaves out, on the sandbox
	$(PLAY) playbooks/provision.yml
	CVMLAB_STUDIES=1 $(VENV)/bin/pytest --verbose $$(grep -rl --include='test_*.py' CVMLAB_STUDIES molecule/default tests)

test-nested: setup ## Run Molecule on the nested lab; takes about an hour
	$(VENV)/bin/molecule test --scenario-name nested $(ARGS)

test-diagnoses: setup ## Diagnose planted causes on the sandbox and the nested lab; needs an otherwise idle machine
	$(PLAY) playbooks/provision.yml
	CVMLAB_DIAGNOSES=1 $(VENV)/bin/pytest --verbose -s molecule/default/tests/test_diagnosis.py
	$(PLAY) -i inventories/nested playbooks/provision.yml
	CVMLAB_DIAGNOSES=1 $(VENV)/bin/pytest --verbose -s molecule/nested/tests/test_diagnosis.py

test-vms: setup ## Run Molecule on the stand-in for existing VMs
	$(VENV)/bin/molecule test --scenario-name vms $(ARGS)

export CLOUD_TOOLS := $(VENV)/cloud

$(CLOUD_TOOLS)/installed:
	micromamba create --quiet --yes --prefix $(CLOUD_TOOLS) --channel conda-forge opentofu=1.11 awscli=2 \
		terraform-provider-aws=6.46 terraform-provider-azurerm=4.74 terraform-provider-google=7.33
	$(PYTHON) -m venv $(CLOUD_TOOLS)/moto
	$(CLOUD_TOOLS)/moto/bin/pip install --quiet 'moto[ec2,server]~=5.1'
	@touch $@

# Providers and cloud SDKs look for a metadata service by themselves, so they get a network with nothing but loopback.
test-cloud: setup $(CLOUD_TOOLS)/installed ## Test the clouds' OpenTofu modules, and the life cycle on moto; needs micromamba
	unshare --map-root-user --net sh -c 'ip link set lo up && $(VENV)/bin/pytest --verbose tests/cloud $(ARGS)'

test-kernel: setup ## Build a reduced kernel for TDX, and boot it in the nested lab
	$(PLAY) -i inventories/nested playbooks/parts/open.yml
	CVMLAB_KERNEL=1 $(VENV)/bin/pytest --verbose molecule/nested/tests/test_kernel.py

LABS ?= sandbox nested vms

clean: .venv/runnable ## Remove the sandbox, the nested lab and the stand-in VMs, or those in LABS
	@set -e; for lab in $(LABS); do $(PLAY) -i inventories/$$lab playbooks/sandbox.yml -e sandbox_state=absent; done

distclean: clean ## Also remove the cache of builds and .venv
	$(SUDO) rm -rf --one-file-system /var/cache/cvmlab
	rm -rf .venv

# Pins for every supported Python, and names no package index.
LOCK := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml

lock: ## Rewrite requirements.txt, and requirements-run.txt without the tools for tests, with uv
	$(LOCK) --group dev --output-file requirements.txt
	$(LOCK) --constraint requirements.txt --output-file requirements-run.txt

role-docs: setup ## Rewrite the roles' READMEs from their argument specs
	$(VENV)/bin/python tools/role_readmes.py

help: ## List these targets
	@awk -F ':.* ## ' '/^[a-z-]+:.* ## / { printf "%-14s%s\n", $$1, $$2 }' $(MAKEFILE_LIST)
