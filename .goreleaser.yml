# `make dist` runs this, after it has put the generated files into build/. Every time stamp is fixed, so the same commit
# and Go version give the same bytes.
version: 2
project_name: tf-inventory
dist: build/out
snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - &build
    id: program
    env: [CGO_ENABLED=0, GOFLAGS=]
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64]
    flags: [-trimpath, -buildvcs=false]
    ldflags: ["-s -w -buildid= -X tf-inventory/internal/cli.release={{ .Version }}"]
    mod_timestamp: "1767225600"
  # The collection has the same program in a folder, and lists its checksum.
  - <<: *build
    id: collection
    binary: bin/tf-inventory
    hooks:
      post: "'{{ .Env.DIST_PROGRAM }}' -version '{{ .Version }}' -describe '{{ .Path }}' -out build/collection/{{ .Os }}_{{ .Arch }}"

archives:
  - id: program
    ids: [program]
    wrap_in_directory: true
    name_template: "tf-inventory_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    builds_info: &owner {owner: root, group: root, mtime: &time "2026-01-01T00:00:00Z"}
    files:
      - {src: "build/doc/**", dst: ., info: *owner}
      - {src: "build/completions/*", dst: completions, info: *owner}
  - id: collection
    ids: [collection]
    name_template: "tf_inventory-terraform-{{ .Version }}-{{ .Os }}-{{ .Arch }}"
    builds_info: *owner
    files:
      - {src: "build/collection/{{ .Os }}_{{ .Arch }}/**", dst: ., info: *owner}

nfpms:
  - ids: [program]
    formats: [deb, rpm, apk]
    file_name_template: "tf-inventory_{{ .Version }}_{{ .Arch }}"
    maintainer: The tf-inventory authors
    license: MIT
    section: admin
    priority: optional
    description: &description Ansible dynamic inventory from Terraform or OpenTofu state
    suggests: [ansible-core]
    mtime: *time
    rpm: {buildhost: localhost}
    contents:
      - {src: build/doc, dst: /usr/share/doc/tf-inventory, type: tree}
      - {src: build/doc/LICENSE, dst: /usr/share/doc/tf-inventory/copyright, packager: deb}
      - {src: build/tf-inventory.1.gz, dst: /usr/share/man/man1/tf-inventory.1.gz}
      - {src: build/tf-inventory.py, dst: /usr/share/ansible/plugins/inventory/tf-inventory.py}
      - {src: build/completions/tf-inventory.bash, dst: /usr/share/bash-completion/completions/tf-inventory}
      - {src: build/completions/_tf-inventory, dst: /usr/share/zsh/vendor-completions/_tf-inventory, packager: deb}
      - {src: build/completions/_tf-inventory, dst: /usr/share/zsh/site-functions/_tf-inventory, packager: rpm}
      - {src: build/completions/_tf-inventory, dst: /usr/share/zsh/site-functions/_tf-inventory, packager: apk}

brews:
  - ids: [program]
    description: *description
    license: MIT
    url_template: "{{ .Env.DOWNLOAD_URL }}/{{ .ArtifactName }}"
    # The formula is only written, so this repository is never used.
    repository: {owner: none, name: none}
    skip_upload: true
    install: |
      bin.install "tf-inventory"
      man1.install "docs/tf-inventory.1"
      bash_completion.install "completions/tf-inventory.bash" => "tf-inventory"
      zsh_completion.install "completions/_tf-inventory"
    caveats: "For the Ansible plugin, run: tf-inventory --install-plugin"
    test: system bin/"tf-inventory", "--version"

checksum:
  name_template: SHA256SUMS
changelog:
  disable: true
release:
  disable: true
