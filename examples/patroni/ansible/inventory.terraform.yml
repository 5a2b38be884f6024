#!/usr/bin/env tf-inventory
# Ansible runs this file as an inventory. It replaces hosts.ini.
# To see what it gives: tf-inventory --explain
---
plugin: tf-inventory
project_path: ../terraform

# A host takes the first of these that gives a name.
hostnames:
  - tf.name if tf.resource == 'gate'
  - tf.private_ip

# Without this line, every label, resource and zone would make a group too.
default_groups: []

# A group has the machines that meet `when`, after those that `hosts` selects.
groups:
  bastion:
    when: tf.resource == 'gate'
  master:
    when: tf.resource == 'pg' and tf.index == 0
  replica:
    when: tf.resource == 'pg' and tf.index >= 1
  postgres_cluster:
    children: [master, replica]
  etcd_cluster:
    when: tf.resource == 'pg'
  balancers:
    when: tf.resource == 'haproxy'
  private:
    children: [postgres_cluster, balancers]
  all:  # This only sets the order of the hosts.
    hosts: [bastion, etcd_cluster, balancers]

# ssh reaches the other hosts through this one, wherever it is now.
bastion:
  host: gate
  user: ubuntu

# Variables for every host, read from the state.
state_vars:
  backup_bucket: yandex_storage_bucket.backups.id
  etcd_hosts:
    yandex_compute_instance.pg | map(attribute='network_interface.0.ip_address')
    | join(':2379,') ~ ':2379'

# Variables of each machine. These are expressions, so text is in quotes.
compose:
  hostname: tf.name if tf.resource == 'pg' else omit

# Tie each host key to its machine: a recreated one is accepted, and a stranger
# at its address is not.
# host_keys: pin
