#!/usr/bin/env tf-inventory
plugin: tf-inventory
sources:
  - {name: production, project_path: ../terraform, workspace: default}
  - {name: staging, project_path: ../terraform, workspace: staging}
# Each source's hosts go through its own bastion.
bastion: role_bastion
vars:
  ansible_user: ubuntu
host_keys: pin
