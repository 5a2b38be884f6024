data "yandex_compute_image" "ubuntu" {
  family = "ubuntu-2404-lts"
}

resource "yandex_compute_instance" "bastion" {
  name        = "${local.env}-bastion"
  platform_id = "standard-v3"
  labels      = { role = "bastion", env = local.env }
  metadata    = { ssh-keys = "ubuntu:${var.ssh_public_key}" }

  resources {
    cores  = 2
    memory = 2
  }

  boot_disk {
    initialize_params {
      image_id = data.yandex_compute_image.ubuntu.id
    }
  }

  network_interface {
    subnet_id          = yandex_vpc_subnet.public.id
    security_group_ids = [yandex_vpc_security_group.ssh["bastion"].id]
    nat                = true
  }

  lifecycle {
    ignore_changes = [boot_disk[0].initialize_params[0].image_id]
  }
}

resource "yandex_compute_instance" "app" {
  count       = var.app_count
  name        = "${local.env}-app-${count.index + 1}"
  platform_id = "standard-v3"
  labels      = { role = "app", env = local.env }
  metadata    = { ssh-keys = "ubuntu:${var.ssh_public_key}" }

  resources {
    cores  = 2
    memory = 2
  }

  boot_disk {
    initialize_params {
      image_id = data.yandex_compute_image.ubuntu.id
    }
  }

  network_interface {
    subnet_id          = yandex_vpc_subnet.private.id
    security_group_ids = [yandex_vpc_security_group.ssh["app"].id]
    nat                = false
  }

  lifecycle {
    ignore_changes = [boot_disk[0].initialize_params[0].image_id]
  }
}
