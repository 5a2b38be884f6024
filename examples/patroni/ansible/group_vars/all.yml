ansible_user: ubuntu
patroni_cluster_name: shop
