variable "zone" {
  type    = string
  default = "ru-central1-a"
}

variable "env" {
  description = "The value of every machine's env label."
  type        = string
  default     = "production"
}

variable "nginx_count" {
  type    = number
  default = 1
}

variable "ssh_public_key" {
  description = "The key of the user ubuntu, such as the content of ~/.ssh/id_ed25519.pub."
  type        = string
}
