"""Prints what Ansible selects from an inventory for each of many patterns."""

import json
import sys

from ansible import constants
from ansible.inventory.manager import InventoryManager
from ansible.parsing.dataloader import DataLoader


def select(inventory: InventoryManager, pattern: str) -> list[str] | None:
    inventory.clear_caches()
    try:
        return [host.name for host in inventory.get_hosts(pattern)]
    except Exception:
        return None


def main() -> None:
    with open(sys.argv[1]) as file:
        question = json.load(file)
    inventory = InventoryManager(DataLoader(), parse=False)
    for host in question["Hosts"]:
        inventory.add_host(host)
    for group in question["Groups"]:
        inventory.add_group(group)
        for host in question["Members"][group]:
            inventory.add_host(host, group)
    inventory.reconcile_inventory()

    answers = []
    for pattern in question["Patterns"]:
        constants.HOST_PATTERN_MISMATCH = "ignore"
        hosts = select(inventory, pattern)
        constants.HOST_PATTERN_MISMATCH = "error"
        all_matched = select(inventory, pattern) is not None
        answers.append({"Fails": hosts is None, "Hosts": hosts, "AllMatched": all_matched})
    json.dump(answers, sys.stdout)


main()
