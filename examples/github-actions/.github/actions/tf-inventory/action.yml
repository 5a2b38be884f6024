name: Install tf-inventory
description: Downloads the archive at TF_INVENTORY_URL, checks it against TF_INVENTORY_SHA256 and puts the binary on PATH.
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        mkdir -p "$RUNNER_TEMP/tf-inventory"
        cd "$RUNNER_TEMP/tf-inventory"
        curl -fsSL -o archive.tar.gz "${TF_INVENTORY_URL:?set this repository variable}"
        echo "$TF_INVENTORY_SHA256  archive.tar.gz" | sha256sum -c -
        tar -xzf archive.tar.gz --strip-components=1
        echo "$PWD" >> "$GITHUB_PATH"
