TF ?= terraform
PLAN := .terraform/infra.tfplan
PLAN_JSON := $(CURDIR)/terraform/$(PLAN).json
# A saved plan is applied with no question, so this file asks it, before anything is drained.
PLAN_FLAGS = $(filter-out -auto-approve,$(TF_FLAGS))
CONFIRM = $(if $(filter -auto-approve,$(TF_FLAGS)),true,printf 'Type yes to go on: '; read -r answer; [ "$$answer" = yes ])

# $(call change,FLAGS) plans, drains what will go, and applies. The plan holds secrets, so it is removed in any case.
define change
set -e; trap 'rm -f "$(PLAN_JSON)" "$(CURDIR)/terraform/$(PLAN)"' EXIT; trap 'exit 1' INT TERM; \
$(TF) -chdir=terraform plan -out=$(PLAN) $(1) $(PLAN_FLAGS); \
(umask 077; $(TF) -chdir=terraform show -json $(PLAN) > "$(PLAN_JSON)"); \
export TF_INVENTORY_CHANGES="$(PLAN_JSON)"; \
cd ansible; \
tf-inventory; \
$(CONFIRM); \
ansible-playbook drain.yml $(ANSIBLE_FLAGS); \
$(TF) -chdir=../terraform apply $(PLAN)
endef

.PHONY: infra-plan infra-up infra-down infra-init

# Succeeds when there is nothing to change. Otherwise it also shows what the plan does to the inventory.
infra-plan: infra-init
	$(TF) -chdir=terraform plan -detailed-exitcode -out=$(PLAN) $(PLAN_FLAGS); status=$$?; \
	if [ $$status = 2 ]; then \
	  $(TF) -chdir=terraform show -json $(PLAN) | tf-inventory ansible/inventory.terraform.yml --diff -; \
	fi; \
	rm -f terraform/$(PLAN); exit $$status

infra-up: infra-init
	@$(call change); \
	tf-inventory --wait=5m --limit change_new; \
	ansible-playbook site.yml $(ANSIBLE_FLAGS)

infra-down: infra-init
	@$(call change,-destroy)

infra-init:
	$(TF) -chdir=terraform init -input=false
