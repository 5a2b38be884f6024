// Package ansible reads what Ansible reads beside an inventory: LoadConfig reads ansible.cfg, and OpenVarsDir reads
// group_vars/ and host_vars/. LayersOf says which value wins.
// The sub-packages read host patterns and static inventories.
// The tests compare all of it with ansible-core 2.14 and 2.20.
package ansible
