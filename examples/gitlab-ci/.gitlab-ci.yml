.install-tf-inventory: &install-tf-inventory |
  bin=$(mktemp -d)
  curl -fsSL -o "$bin/archive.tar.gz" "${TF_INVENTORY_URL:?set this CI/CD variable}"
  echo "$TF_INVENTORY_SHA256  $bin/archive.tar.gz" | sha256sum -c -
  tar -xzf "$bin/archive.tar.gz" -C "$bin" --strip-components=1
  export PATH="$bin:$PATH"

.ansible: &ansible
  image: python:3.13
  before_script:
    - pip install 'ansible-core==2.20.*'
    - *install-tf-inventory
    - cd ansible

.terraform: &terraform
  image:
    name: hashicorp/terraform:1.9
    entrypoint: [""]
  before_script:
    - cd terraform

check-terraform:
  <<: *terraform
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - terraform fmt -check -recursive
    - terraform init -backend=false -input=false
    - terraform validate

check-ansible:
  <<: *ansible
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    # An empty state needs no keys, and is enough to check the inventory's rules.
    - |
      echo '{"version": 4, "resources": []}' | ./inventory.terraform.yml --state - --graph
    - ansible-playbook -i localhost, --syntax-check site.yml

deploy:
  <<: *ansible
  stage: deploy
  resource_group: deploy
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    AWS_ACCESS_KEY_ID: $STATE_READER_KEY_ID
    AWS_SECRET_ACCESS_KEY: $STATE_READER_SECRET
  script:
    - install -D -m 600 "$SSH_PRIVATE_KEY" ~/.ssh/id_ed25519
    - tf-inventory --check
    - tf-inventory --wait=5m
    - ansible-playbook -i inventory.terraform.yml site.yml

# One job does it all, so that the plan, which holds secrets, is no artifact.
change:
  image: $CHANGE_IMAGE
  stage: deploy
  resource_group: deploy
  rules:
    - if: $CI_PIPELINE_SOURCE == "web" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    AWS_ACCESS_KEY_ID: $STATE_WRITER_KEY_ID
    AWS_SECRET_ACCESS_KEY: $STATE_WRITER_SECRET
    YC_SERVICE_ACCOUNT_KEY_FILE: $YC_EDITOR_KEY
    TF_VAR_ssh_public_key: $SSH_PUBLIC_KEY
  before_script:
    - *install-tf-inventory
    - cd ansible
  script:
    - install -D -m 600 "$SSH_PRIVATE_KEY" ~/.ssh/id_ed25519
    - plans=$(mktemp -d)
    - export TF_INVENTORY_CHANGES="$plans/plan.json"
    - terraform -chdir=../terraform init -input=false
    - terraform -chdir=../terraform plan -input=false -out="$plans/plan.out"
    - terraform -chdir=../terraform show -json "$plans/plan.out" > "$TF_INVENTORY_CHANGES"
    - ansible-playbook -i inventory.terraform.yml drain.yml
    - terraform -chdir=../terraform apply "$plans/plan.out"
    - tf-inventory --wait=5m --limit change_new
    - ansible-playbook -i inventory.terraform.yml site.yml

drift:
  <<: *ansible
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  variables:
    AWS_ACCESS_KEY_ID: $STATE_READER_KEY_ID
    AWS_SECRET_ACCESS_KEY: $STATE_READER_SECRET
    YC_SERVICE_ACCOUNT_KEY_FILE: $YC_VIEWER_KEY
  script:
    - tf-inventory --drift
