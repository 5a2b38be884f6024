TF ?= terraform
PLAN := .terraform/infra.tfplan

.PHONY: infra-plan infra-up infra-down infra-init

# Succeeds when there is nothing to change. Otherwise it also shows what the plan does to the inventory.
infra-plan: infra-init
	$(TF) -chdir=terraform plan -detailed-exitcode -out=$(PLAN) $(TF_FLAGS); status=$$?; \
	if [ $$status = 2 ]; then \
	  $(TF) -chdir=terraform show -json $(PLAN) | tf-inventory ansible/inventory.terraform.yml --diff -; \
	fi; \
	rm -f terraform/$(PLAN); exit $$status

infra-up: infra-init
	$(TF) -chdir=terraform apply $(TF_FLAGS)
	cd ansible && tf-inventory --wait=5m
	cd ansible && ansible-playbook site.yml $(ANSIBLE_FLAGS)

infra-down: infra-init
	$(TF) -chdir=terraform destroy $(TF_FLAGS)

infra-init:
	$(TF) -chdir=terraform init -input=false
