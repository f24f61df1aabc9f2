---
campaign_plan: "{{ hostvars.localhost.lab_plan }}"
campaign_files: "{{ hostvars.localhost.lab_guest_files }}"
campaign_state_dir: "{{ hostvars.localhost.lab_state_path }}"
campaign_tool_packages: "{{ campaign_plan.all_packages.driver }}"
