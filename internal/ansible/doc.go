// Package ansible reads what Ansible reads beside an inventory: LoadConfig reads ansible.cfg, and OpenVarsDir reads
// group_vars/ and host_vars/. The sub-packages read host patterns and static inventories.
// The tests compare all of it with ansible-core 2.14 and 2.20.
//
// # Which value wins
//
// A host's variables are merged by name from these layers, weakest first:
//
//  1. the inventory's variables for `all`
//  2. the inventory's variables for the host's other groups
//  3. group_vars/all beside the inventory
//  4. group_vars/all beside the playbook
//  5. group_vars/GROUP beside the inventory, for each of the host's other groups
//  6. group_vars/GROUP beside the playbook, likewise
//  7. the inventory's variables for the host
//  8. host_vars/HOST beside the inventory
//  9. host_vars/HOST beside the playbook
//
// Within layers 2, 5 and 6 the deeper group wins, then the one with the higher ansible_group_priority, then the one
// whose name sorts last. A shallow group in layer 6 still beats a deep one in layer 5.
//
// Aliases are settled only after that merge, and layers play no part in it: ansible_ssh_user in layer 1 beats
// ansible_user in layer 9. An alias that is null is passed over, and one that is "" counts. Any variable beats the
// environment, which beats ansible.cfg. Setting lists each of these in order.
package ansible
