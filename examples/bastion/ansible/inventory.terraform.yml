#!/usr/bin/env tf-inventory
plugin: tf-inventory
project_path: ../terraform
bastion: role_bastion
# The user and the check of host keys apply to both hops.
vars:
  ansible_user: ubuntu
host_keys: pin
expect:
  role_app: 1
