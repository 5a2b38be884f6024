"""Exports an inventory source through ansible-runner, as AWX does when it updates an inventory."""

import sys
import tempfile

import ansible_runner

source, output = sys.argv[1:]
with tempfile.TemporaryDirectory() as private:
    command = ["ansible-inventory", "-i", source, "--list", "--export", "--output", output]
    with open(f"{private}/args", "w", encoding="utf-8") as args:
        args.write(" ".join(command))
    result = ansible_runner.run(private_data_dir=private, host_cwd=private)
sys.exit(0 if result.rc == 0 else 1)
