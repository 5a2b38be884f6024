variable "app_count" {
  type    = number
  default = 1
}

variable "ssh_public_key" {
  description = "The key of the user ubuntu, such as the content of ~/.ssh/id_ed25519.pub."
  type        = string
}

locals {
  env = terraform.workspace == "default" ? "production" : terraform.workspace
}
