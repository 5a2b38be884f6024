"""Prints what a playbook sees of each inventory: the hosts and children of its groups, and each host's variables."""

import json
import sys

from ansible.inventory.helpers import get_group_vars
from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible.plugins import loader

# Only newer versions have this step.
if hasattr(loader, "init_plugin_loader"):
    loader.init_plugin_loader()

OURS = {"tf", "tf_outputs", "inventory_file", "inventory_dir"}


def view(source):
    inventory = InventoryManager(DataLoader(), [source])
    groups = {
        name: {
            "hosts": [host.name for host in group.get_hosts()],
            "children": [] if name == "all" else sorted(child.name for child in group.child_groups),
        }
        for name, group in inventory.groups.items()
    }
    variables = {}
    for name, host in inventory.hosts.items():
        merged = {**get_group_vars(host.get_groups()), **host.vars}
        variables[name] = {key: value for key, value in merged.items() if key not in OURS}
    return {"groups": groups, "vars": variables}


with open(sys.argv[1], encoding="utf-8") as question:
    print(json.dumps([view(source) for source in json.load(question)]))
