#!/usr/bin/env tf-inventory
# Ansible runs this file as an inventory. It replaces inventory/hosts.ini.
# To see what it gives: tf-inventory --explain
---
plugin: tf-inventory
project_path: ../../terraform

# A host takes the first of these that gives a name.
hostnames:
  - "'node' ~ (tf.index + 1) if tf.resource == 'worker'"
  - "'master' ~ (tf.index + 1) if tf.resource == 'control'"
  - tf.name

# Without this line, every label, resource and zone would make a group too.
default_groups: []

# A group has the machines that meet `when`, after those that `hosts` selects.
groups:
  kube_control_plane:
    when: tf.resource == 'control'
  etcd:
    children: [kube_control_plane]
  kube_node:
    when: tf.resource == 'worker'
  calico_rr: {}
  k8s_cluster:
    children: [kube_control_plane, kube_node, calico_rr]

# Variables for every host, read from the state.
state_vars:
  loadbalancer_apiserver:
    "{'address':
    yandex_lb_network_load_balancer.api.listener[0].external_address_spec[0].address,
    'port': 6443}"

# Variables of each machine. These are expressions, so text is in quotes.
compose:
  ip: tf.private_ip
  etcd_member_name:
    "'etcd' ~ (tf.index + 1) if tf.resource == 'control' else omit"

# Tie each host key to its machine: a recreated one is accepted, and a stranger
# at its address is not.
# host_keys: pin
