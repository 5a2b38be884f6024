"""Prints the settings that Ansible takes from each of many cases, or null for a file that it refuses."""

import json
import os
import sys
from unittest import mock

from ansible.config.manager import ConfigManager


def read(case: dict, names: list[str]) -> dict | None:
    with mock.patch.dict(os.environ, case["Env"]):
        try:
            config = ConfigManager()
        except Exception:
            return None
        # Defaults refer to the home by this name.
        variables = {"ANSIBLE_HOME": config.get_config_value("ANSIBLE_HOME")}
        values = {name: config.get_config_value(name, variables=variables) for name in names}
    return {name: as_text(value) for name, value in values.items()}


def as_text(value: object) -> str:
    if isinstance(value, list):
        return "|".join(value)
    return "" if value is None else str(value)


def main() -> None:
    with open(sys.argv[1]) as file:
        question = json.load(file)
    json.dump([read(case, question["Names"]) for case in question["Cases"]], sys.stdout)


main()
