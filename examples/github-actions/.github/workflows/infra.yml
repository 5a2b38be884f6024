name: infra

on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:
  schedule:
    - cron: "17 3 * * *"

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  TF_INVENTORY_URL: ${{ vars.TF_INVENTORY_URL }}
  TF_INVENTORY_SHA256: ${{ vars.TF_INVENTORY_SHA256 }}

jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - uses: ./.github/actions/tf-inventory
      - name: Check the Terraform code
        working-directory: terraform
        run: |
          terraform fmt -check -recursive
          terraform init -backend=false -input=false
          terraform validate
      - name: Check the inventory's rules on an empty state, and the playbook
        working-directory: ansible
        run: |
          echo '{"version": 4, "resources": []}' | ./inventory.terraform.yml --state - --graph
          ansible-playbook -i localhost, --syntax-check site.yml

  deploy:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    concurrency: deploy
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tf-inventory
      - name: Install the SSH key
        env:
          SSH_PRIVATE_KEY: ${{ secrets.SSH_PRIVATE_KEY }}
        run: |
          umask 077
          mkdir -p ~/.ssh
          printf '%s\n' "$SSH_PRIVATE_KEY" > ~/.ssh/id_ed25519
      - name: Run the playbook
        working-directory: ansible
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.STATE_READER_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.STATE_READER_SECRET }}
        run: |
          tf-inventory --check
          tf-inventory --wait=5m
          ansible-playbook -i inventory.terraform.yml site.yml

  change:
    if: github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    concurrency: deploy
    steps:
      - uses: actions/checkout@v4
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false
      - uses: ./.github/actions/tf-inventory
      - name: Install the SSH key
        env:
          SSH_PRIVATE_KEY: ${{ secrets.SSH_PRIVATE_KEY }}
        run: |
          umask 077
          mkdir -p ~/.ssh
          printf '%s\n' "$SSH_PRIVATE_KEY" > ~/.ssh/id_ed25519
      - name: Plan, drain what goes, apply, and configure what comes
        working-directory: ansible
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.STATE_WRITER_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.STATE_WRITER_SECRET }}
          YC_SERVICE_ACCOUNT_KEY_FILE: ${{ secrets.YC_EDITOR_KEY }}
          YC_FOLDER_ID: ${{ vars.YC_FOLDER_ID }}
          TF_VAR_ssh_public_key: ${{ vars.SSH_PUBLIC_KEY }}
        run: |
          export TF_INVENTORY_CHANGES="$RUNNER_TEMP/plan.json"
          terraform -chdir=../terraform init -input=false
          terraform -chdir=../terraform plan -input=false -out="$RUNNER_TEMP/plan.out"
          terraform -chdir=../terraform show -json "$RUNNER_TEMP/plan.out" > "$TF_INVENTORY_CHANGES"
          ansible-playbook -i inventory.terraform.yml drain.yml
          terraform -chdir=../terraform apply "$RUNNER_TEMP/plan.out"
          tf-inventory --wait=5m --limit change_new
          ansible-playbook -i inventory.terraform.yml site.yml

  drift:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/tf-inventory
      - name: Compare the cloud with the state
        working-directory: ansible
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.STATE_READER_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.STATE_READER_SECRET }}
          YC_SERVICE_ACCOUNT_KEY_FILE: ${{ secrets.YC_VIEWER_KEY }}
        run: tf-inventory --drift
