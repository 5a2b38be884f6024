- name: Show what a Kubernetes playbook reads from the inventory
  hosts: k8s_cluster
  gather_facts: false
  tasks:
    - name: Describe the node
      ansible.builtin.debug:
        msg: >-
          {{ inventory_hostname }} at {{ ip }} uses {{ kube_network_plugin }},
          etcd={{ etcd_member_name | default('no') }}, first={{ groups.kube_control_plane[0] }},
          api={{ loadbalancer_apiserver.address }}, reflectors={{ groups.calico_rr | length }}
