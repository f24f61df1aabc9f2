---
- name: Build the guest image
  ansible.builtin.include_role:
    name: cvmlab.bench.guest_image
  vars:
    guest_image_extra_packages: "{{ lab_plan.all_packages.guest }}"

- name: Build the guests' kernel from backports, for the hosts that need it
  ansible.builtin.include_role:
    name: cvmlab.bench.guest_stack
  vars:
    guest_stack_name: backports
    guest_stack_layer: kernel-{{ lab_kernel_tee }}
    guest_stack_parts: { kernel_package: linux-image-cloud-amd64, kernel: "", modules: "", files: "" }
    guest_stack_backports: [linux, linux-base, linux-signed-amd64]
  loop: "{{ lab_plan.tees | intersect(lab_backports_kernel_tees) }}"
  loop_control:
    loop_var: lab_kernel_tee

- name: Build the benchmarks' layers
  ansible.builtin.include_tasks: layer.yml
  loop: "{{ lab_plan.layers }}"
  loop_control:
    loop_var: lab_layer
    label: "{{ lab_layer.key }}"

- name: Unpack the benchmarks' heavy packages
  ansible.builtin.include_role:
    name: cvmlab.bench.guest_packages
  vars:
    guest_packages_layer: "{{ lab_packages.key }}"
    guest_packages_names: "{{ lab_packages.value }}"
  loop: "{{ lab_plan.package_layers | dict2items }}"
  loop_control:
    loop_var: lab_packages
    label: "{{ lab_packages.key }}"

- name: Build the stacks' kernels and files
  ansible.builtin.include_role:
    name: cvmlab.bench.guest_stack
  vars:
    guest_stack_name: "{{ lab_stack.key }}"
    guest_stack_parts: "{{ lab_stack.value }}"
  loop: "{{ lab_plan.stacks | dict2items }}"
  loop_control:
    loop_var: lab_stack
    label: "{{ lab_stack.key }}"

- name: Remember the guest's files
  ansible.builtin.set_fact:
    lab_guest_files:
      image: "{{ guest_image_dir }}"
      layers: "{{ guest_layer_dirs }}"
