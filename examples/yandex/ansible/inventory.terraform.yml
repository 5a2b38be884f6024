#!/usr/bin/env tf-inventory
plugin: tf-inventory
project_path: ../terraform
compose:
  ansible_host: network_interface.0.nat_ip_address
  internal_ip: network_interface.0.ip_address
keyed_groups:
  - {key: labels.role, prefix: role}
  - {key: labels.env, prefix: env}
host_keys: pin
