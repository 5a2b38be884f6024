#!/usr/bin/env tf-inventory
plugin: tf-inventory
project_path: ../terraform
workspace: default
bastion: role_bastion
vars:
  ansible_user: ubuntu
host_keys: pin
