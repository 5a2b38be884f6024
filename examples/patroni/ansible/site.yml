- name: Show what a Patroni playbook reads from the inventory
  hosts: postgres_cluster
  gather_facts: false
  tasks:
    - name: Describe the member
      ansible.builtin.debug:
        msg: >-
          {{ hostname }} of {{ patroni_cluster_name }} is a {{ 'master' if 'master' in group_names else 'replica' }},
          leader={{ groups.master[0] }}, etcd={{ etcd_hosts }}, backups={{ backup_bucket }}
