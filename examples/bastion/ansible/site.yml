- name: Show that every machine is reached
  hosts: all
  gather_facts: false
  tasks:
    - name: Leave a note in the home folder
      ansible.builtin.copy:
        dest: $HOME/machine.txt
        content: |
          {{ inventory_hostname }} is {{ tf.labels.role }} in {{ tf.labels.env }}
        mode: "0644"
