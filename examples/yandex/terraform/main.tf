# The terraform.tfstate beside this file is made up. Delete it before you run `terraform init` or `terraform apply`.

data "yandex_compute_image" "ubuntu" {
  family = "ubuntu-2404-lts"
}

resource "yandex_vpc_network" "main" {
  name = var.env
}

# The database has no public address, so it fetches its packages through this gateway.
resource "yandex_vpc_gateway" "egress" {
  name = "${var.env}-egress"
  shared_egress_gateway {}
}

resource "yandex_vpc_route_table" "egress" {
  network_id = yandex_vpc_network.main.id

  static_route {
    destination_prefix = "0.0.0.0/0"
    gateway_id         = yandex_vpc_gateway.egress.id
  }
}

resource "yandex_vpc_subnet" "public" {
  network_id     = yandex_vpc_network.main.id
  v4_cidr_blocks = ["10.10.1.0/24"]
}

resource "yandex_vpc_subnet" "private" {
  network_id     = yandex_vpc_network.main.id
  v4_cidr_blocks = ["10.10.2.0/24"]
  route_table_id = yandex_vpc_route_table.egress.id
}

resource "yandex_compute_instance" "nginx" {
  count       = var.nginx_count
  name        = count.index == 0 ? "frontend-proxy" : "frontend-proxy-${count.index + 1}"
  platform_id = "standard-v3"
  labels      = { role = "web", env = var.env }
  metadata    = { ssh-keys = "ubuntu:${var.ssh_public_key}" }

  resources {
    cores  = 2
    memory = 2
  }

  boot_disk {
    initialize_params {
      image_id = data.yandex_compute_image.ubuntu.id
      size     = 20
    }
  }

  network_interface {
    subnet_id = yandex_vpc_subnet.public.id
    nat       = true
  }

  # A newer image in the family is no reason to replace the machine.
  lifecycle {
    ignore_changes = [boot_disk[0].initialize_params[0].image_id]
  }
}

resource "yandex_compute_instance" "postgres" {
  name        = "backend-db"
  platform_id = "standard-v3"
  labels      = { role = "database", env = var.env }
  metadata    = { ssh-keys = "ubuntu:${var.ssh_public_key}" }

  resources {
    cores  = 2
    memory = 4
  }

  boot_disk {
    initialize_params {
      image_id = data.yandex_compute_image.ubuntu.id
      size     = 20
    }
  }

  network_interface {
    subnet_id = yandex_vpc_subnet.private.id
  }

  lifecycle {
    ignore_changes = [boot_disk[0].initialize_params[0].image_id]
  }
}

output "database_port" {
  value = 5432
}
