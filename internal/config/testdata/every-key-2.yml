plugin: tf-inventory
groups:
  master: {hosts: "resource_pg[0]", vars: {role: leader}}
  cluster: {when: tf.resource == 'pg', children: [master]}
  oldest: {hosts: resource_pg, sort_by: tf.created}
hosts:
  localhost: {ansible_connection: local}
state_vars:
  db_host: yandex_mdb_postgresql_cluster.main.host[0].fqdn
expect:
  master: {min: 1, max: 1}
facts: [private_ip, labels]
bastion: {host: gate, for: [cluster], ssh_args: -o BatchMode=yes}
playbook_dir: ../playbooks
host_keys: pin
live: true
yandex_folder: b1gexample
yandex: {endpoint: api.yandexcloud.kz, service_account_key_file: key.json, profile: work}
allow: [expect]
