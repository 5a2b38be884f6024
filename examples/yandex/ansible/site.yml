- name: Wait for the machines to boot
  hosts: all
  gather_facts: false
  tasks:
    - name: Wait for SSH
      ansible.builtin.wait_for_connection:
        timeout: 300

- name: Set up PostgreSQL
  hosts: role_database
  become: true
  gather_facts: false
  vars:
    postgresql_dir: /etc/postgresql/16/main
  tasks:
    - name: Install PostgreSQL
      ansible.builtin.apt:
        name: postgresql-16
        cache_valid_time: 3600
      tags: packages

    - name: Listen on the internal address
      ansible.builtin.copy:
        dest: "{{ postgresql_dir }}/conf.d/listen.conf"
        content: |
          listen_addresses = 'localhost,{{ internal_ip }}'
          port = {{ tf_outputs.database_port }}
        mode: "0644"
      notify: Restart PostgreSQL

    - name: Let the web machines in
      ansible.builtin.blockinfile:
        path: "{{ postgresql_dir }}/pg_hba.conf"
        block: |
          {% for host in groups.role_web %}
          host all all {{ hostvars[host].internal_ip }}/32 scram-sha-256
          {% endfor %}
      notify: Restart PostgreSQL
  handlers:
    - name: Restart PostgreSQL
      ansible.builtin.service:
        name: postgresql
        state: restarted

- name: Set up nginx
  hosts: role_web
  become: true
  gather_facts: false
  vars:
    web_root: /var/www/html
  tasks:
    - name: Install nginx
      ansible.builtin.apt:
        name: nginx
        cache_valid_time: 3600
      tags: packages

    - name: Publish a page
      ansible.builtin.copy:
        dest: "{{ web_root }}/index.html"
        content: |
          {{ inventory_hostname }} in {{ tf.zone }}
        mode: "0644"
