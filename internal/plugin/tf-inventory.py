# Written by tf-inventory, which replaces this file when it is installed again.
# SPDX-License-Identifier: MIT
"""The Ansible inventory plugin of tf-inventory. It runs the program and hands its answer to Ansible.

In a folder of inventories Ansible tries this file as INI, where a docstring of one line would be a host.
"""

from __future__ import annotations

import functools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from ansible import template
from ansible.parsing import vault
from ansible.plugins.inventory import BaseInventoryPlugin
from ansible.utils.display import Display

if TYPE_CHECKING:
    from ansible.inventory.data import InventoryData
    from ansible.parsing.dataloader import DataLoader

DOCUMENTATION = """
name: tf-inventory
short_description: Machines from a Terraform or OpenTofu state
description:
  - Runs the program C(tf-inventory) on a config, and gives Ansible the hosts, groups and variables that it returns.
  - The config is a file that ends in C(.yml) or C(.yaml). It needs no run bit. Its other keys are those of the
    program; see C(man tf-inventory).
  - Text from the state is never evaluated. Templates and vault values in the config work as they do in any inventory.
  - When the program fails, Ansible stops.
author: The tf-inventory authors
requirements:
  - The program C(tf-inventory) on C(PATH). The collection C(tf_inventory.terraform) brings its own.
options:
  plugin:
    description: The name by which Ansible finds this plugin. The second is that of the collection.
    required: true
    type: str
    choices: [tf-inventory, tf_inventory.terraform.state]
"""

EXAMPLES = """
# inventory.terraform.yml
plugin: tf-inventory
project_path: ../terraform
keyed_groups:
  - {key: tf.labels.role, prefix: role}
"""

PROGRAM = "tf-inventory"
USUAL_SHEBANG = ["/usr/bin/env", PROGRAM]
NAMES_THIS_PLUGIN = re.compile(
    rb"""^[^#\n]*\bplugin["']?\s*:\s*["']?(tf-inventory|tf_inventory\.terraform\.state)(?![\w.-])""", re.MULTILINE
)
MESSAGE_START = re.compile(r"^tf-inventory: (warning|error): ", re.MULTILINE)

display = Display()


class InventoryModule(BaseInventoryPlugin):
    """The class that Ansible looks for in an inventory plugin."""

    NAME = "tf-inventory"

    def verify_file(self, path: str) -> bool:
        """Tell a config by its text, so that the program also gets to report a config that is not valid YAML."""
        try:
            return NAMES_THIS_PLUGIN.search(Path(path).read_bytes()) is not None
        except OSError:
            return False

    def parse(self, inventory: InventoryData, loader: DataLoader, path: str, cache: bool = True) -> None:
        """Fill the inventory, or stop Ansible."""
        super().parse(inventory, loader, path, cache)
        try:
            answer = ask_program(Path(path).absolute())
            fill(inventory, decode(answer, loader))
        except Exception as error:
            stop(f"{path}: {error}")


def stop(message: str) -> NoReturn:
    """End Ansible. After an ordinary exception, it would try other plugins and then carry on with no hosts."""
    display.error(f"{PROGRAM}: {message}", wrap_text=False)
    raise SystemExit(1)


def ask_program(config: Path) -> str:
    """Return the program's answer to --list, after passing on its messages."""
    command = shebang_of(config)
    if command in ([], USUAL_SHEBANG):
        command = [find_program()]
    done = run([*command, str(config), "--list"])

    # The split gives the text before the first message, and then the level and the text of each message.
    other_text, *parts = MESSAGE_START.split(done.stderr)
    errors = []
    for level, text in zip(parts[0::2], parts[1::2]):
        if level == "warning":
            display.warning(f"{PROGRAM}: {text.strip()}")
        else:
            errors.append(text.strip())
    # The program exits 0 after an error if it takes this plugin for Ansible's own `script`.
    if errors or done.returncode != 0:
        stop("\n".join(errors) or f"{command[0]} ended with status {done.returncode}\n{other_text}".strip())
    if other_text.strip():
        display.warning(f"{PROGRAM}: {other_text.strip()}")
    return done.stdout


def shebang_of(config: Path) -> list[str]:
    """Return a config's #! line as Linux splits it. Flags on it, such as --workspace, decide what the hosts are."""
    first_line = config.read_text(encoding="utf-8-sig", errors="replace").partition("\n")[0]
    if not first_line.startswith("#!"):
        return []
    return first_line[2:].strip().split(maxsplit=1)


def search_path() -> str:
    """Return PATH, with the collection's own copy of the program first if this file is in the collection."""
    folders = os.get_exec_path()
    if __name__.startswith("ansible_collections.tf_inventory."):
        folders.insert(0, str(Path(__file__).parents[2] / "bin"))
    return os.pathsep.join(folders)


def find_program() -> str:
    """Return the path of a program that is recent enough for this plugin."""
    program = shutil.which(PROGRAM, path=search_path())
    if program is None:
        stop("the program tf-inventory is not on Ansible's PATH\n  install it there, or add its folder to PATH")
    # A build from source has no version number. A program that knows this flag came with a plugin.
    if "unknown flag" in run([program, "--install-plugin", "--help"]).stderr:
        stop(f"{program} is too old for this plugin\n  install a newer one, or put that one first on PATH")
    return program


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    """Run a command with Ansible's working directory and standard input, as a script would have."""
    environment = {**os.environ, "PATH": search_path()}
    try:
        return subprocess.run(
            command, env=environment, capture_output=True, encoding="utf-8", errors="replace", check=False
        )
    except OSError as error:
        stop(f"cannot run {command[0]}: {error.strerror}\n  install the build of tf-inventory for this system there")


def decode(answer: str, loader: DataLoader) -> dict[str, Any]:
    """Read the answer as Ansible reads a script's: each string is a template, unless it is marked as text."""
    if not hasattr(template, "trust_as_template"):
        # Before ansible-core 2.19, the loader knows the marks, and other strings are templates anyway.
        return dict(loader.load(answer, json_only=True))

    # Most strings occur on many hosts, and marking one is slow.
    trust = functools.lru_cache(maxsize=None)(template.trust_as_template)

    def convert(value: Any) -> Any:
        if isinstance(value, str):
            return trust(value)
        if isinstance(value, list):
            return [convert(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "__ansible_unsafe" in value:
            return value["__ansible_unsafe"]
        if "__ansible_vault" in value:
            return vault.EncryptedString(ciphertext=value["__ansible_vault"])
        return {key: convert(member) for key, member in value.items()}

    listing: dict[str, Any] = json.loads(answer)
    listing["_meta"] = convert(listing["_meta"])
    for group in listing.values():
        if "vars" in group:
            group["vars"] = convert(group["vars"])
    return listing


def fill(inventory: InventoryData, listing: dict[str, Any]) -> None:
    """Add the hosts and the groups in the order of the answer, which is the order that plays run in."""
    hosts = {}
    for name, variables in listing.pop("_meta")["hostvars"].items():
        inventory.add_host(name)
        hosts[name] = inventory.hosts[name]
        # The inventory's own set_variable would copy each value once more.
        for key, value in variables.items():
            hosts[name].set_variable(key, value)

    for listed_name, content in listing.items():
        name = inventory.add_group(listed_name)
        group = inventory.groups[name]
        for host_name in content["hosts"]:
            group.add_host(hosts[host_name])
        for key, value in content.get("vars", {}).items():
            inventory.set_variable(name, key, value)
        for child in content.get("children", []):
            inventory.add_child(name, inventory.add_group(child))
