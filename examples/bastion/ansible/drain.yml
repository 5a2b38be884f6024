# It needs a plan in TF_INVENTORY_CHANGES, and runs before the apply.
- name: Take the machines that the plan destroys out of service
  hosts: change_leaving
  gather_facts: false
  tasks:
    - name: Leave a note in the home folder
      ansible.builtin.copy:
        dest: $HOME/drained.txt
        content: |
          {{ inventory_hostname }} is out of service
        mode: "0644"
