#!/usr/bin/env tf-inventory
plugin: tf-inventory
project_path: ../terraform
workspace: default
bastion: role_bastion
vars:
  ansible_user: ubuntu
  ansible_ssh_common_args: -o StrictHostKeyChecking=accept-new
