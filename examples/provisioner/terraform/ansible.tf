resource "terraform_data" "ansible" {
  # The playbook runs again when a file in ansible/ changes, or a machine is added, removed, replaced or changed.
  triggers_replace = {
    files = { for name in fileset("${path.module}/../ansible", "**") : name => filesha256("${path.module}/../ansible/${name}") }
    machines = [
      for machine in concat([yandex_compute_instance.bastion], yandex_compute_instance.app) : {
        id        = machine.id
        labels    = machine.labels
        addresses = [machine.network_interface[0].ip_address, machine.network_interface[0].nat_ip_address]
      }
    ]
  }

  provisioner "local-exec" {
    working_dir = "${path.module}/../ansible"
    command     = "tf-inventory --wait=5m && ansible-playbook -i inventory.terraform.yml site.yml"

    environment = {
      # The state is not saved yet, so the machines are handed over.
      TF_INVENTORY_RESOURCES = jsonencode({
        "yandex_compute_instance.bastion" = yandex_compute_instance.bastion
        "yandex_compute_instance.app"     = yandex_compute_instance.app
      })
    }
  }
}
