ansible_user: ubuntu
kube_network_plugin: calico
