"""Prints what Ansible reads in each of many inventory files, or null for a file that it refuses."""

import json
import sys

from ansible import constants
from ansible.inventory.helpers import get_group_vars
from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader
from ansible.plugins import loader


def own(variables: dict) -> dict:
    return {name: value for name, value in variables.items() if name not in ("inventory_file", "inventory_dir")}


def read(path: str) -> dict | None:
    try:
        inventory = InventoryManager(DataLoader(), sources=[path])
    except Exception:
        return None
    hosts = [
        {
            "Name": host.name,
            "Vars": own(host.vars),
            "Effective": own({**get_group_vars(host.get_groups() + [inventory.groups["all"]]), **host.vars}),
            "Groups": sorted(g.name for g in host.get_groups() if g.name not in ("all", "ungrouped")),
        }
        for host in inventory.hosts.values()
    ]
    groups = [
        {
            "Name": group.name,
            "Vars": own(group.vars),
            "Hosts": [host.name for host in group.hosts],
            "Children": [child.name for child in group.child_groups],
            # From the grandchildren on, the order varies between runs.
            "Members": in_stable_order(group),
        }
        for group in inventory.groups.values()
    ]
    return {"Hosts": hosts, "Groups": groups}


def in_stable_order(group) -> list[str]:
    names = [host.name for host in group.get_hosts()]
    return sorted(names) if any(child.child_groups for child in group.child_groups) else names


def main() -> None:
    constants.INVENTORY_ANY_UNPARSED_IS_FAILED = True
    if hasattr(loader, "init_plugin_loader"):
        loader.init_plugin_loader()
    with open(sys.argv[1]) as file:
        json.dump([read(path) for path in json.load(file)], sys.stdout)


main()
