resource "yandex_vpc_network" "main" {
  name = local.env
}

resource "yandex_vpc_subnet" "public" {
  network_id     = yandex_vpc_network.main.id
  v4_cidr_blocks = ["10.20.1.0/24"]
}

resource "yandex_vpc_subnet" "private" {
  network_id     = yandex_vpc_network.main.id
  v4_cidr_blocks = ["10.20.2.0/24"]
  route_table_id = yandex_vpc_route_table.egress.id
}

resource "yandex_vpc_gateway" "egress" {
  name = "${local.env}-egress"
  shared_egress_gateway {}
}

resource "yandex_vpc_route_table" "egress" {
  network_id = yandex_vpc_network.main.id

  static_route {
    destination_prefix = "0.0.0.0/0"
    gateway_id         = yandex_vpc_gateway.egress.id
  }
}

resource "yandex_vpc_security_group" "ssh" {
  for_each = {
    bastion = ["0.0.0.0/0"]
    app     = yandex_vpc_subnet.public.v4_cidr_blocks
  }

  name       = "${local.env}-${each.key}"
  network_id = yandex_vpc_network.main.id

  ingress {
    protocol       = "TCP"
    port           = 22
    v4_cidr_blocks = each.value
  }

  egress {
    protocol       = "ANY"
    v4_cidr_blocks = ["0.0.0.0/0"]
  }
}
