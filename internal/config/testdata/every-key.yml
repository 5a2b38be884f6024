#!/usr/bin/env tf-inventory
plugin: tf-inventory
workspace: 007
backend_type: s3
backend_config: {bucket: states}
backend_config_files: common.tfbackend
binary_path: tofu
sources:
  - name: net
    project_path: ../network
    backend_config: {key: 0123, use_path_style: yes}
  - state_file: old/*.tfstate
on_lock: wait
strict: "true"
compose:
  ansible_host: network_interface.0.nat_ip_address
  ansible_port: 2222
  managed: yes
groups:
  big: resources[0].cores > 4
keyed_groups:
  - {key: labels.role, prefix: role, separator: "", parent_group: roles, default_value: none}
  - {key: labels, trailing_separator: false}
leading_separator: false
hostnames: [tag:Name, {name: id, prefix: zone, separator: "-"}, tf.name]
include: tf.status == 'running'
exclude: [tf.tainted]
connect: private
sanitize_groups: false
bastion: {host: gate, user: ops, port: 2200, key_file: keys/id}
default_groups: [labels, zone]
vars:
  mode: 0644
  enabled: on
  raw: !unsafe "{{ x }}"
  password: !vault |
    $ANSIBLE_VAULT;1.1;AES256
    6162
attributes: all
include_sensitive: true
resource_types:
  acme_vm: {id: uid, name: title, zone: dc, public_ip: wan, private_ip: lan, ipv6: v6, labels: meta, tags: marks, status: power, user: login}
  aws_spot_instance_request: false
  data.yandex_compute_instance_group: true
output_hosts:
  - {output: public_ip, name: notes-vm, groups: [notes]}
expect: {role_web: 2}
provider_mapping:
  - {provider_name: example.com/acme/acme, types: [acme_box]}
search_child_modules: false
use_extra_vars: false
