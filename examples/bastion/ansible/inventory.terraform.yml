#!/usr/bin/env tf-inventory
plugin: tf-inventory
project_path: ../terraform
bastion: role_bastion
# These apply to both hops.
vars:
  ansible_user: ubuntu
  ansible_ssh_common_args: -o StrictHostKeyChecking=accept-new
expect:
  role_app: 1
