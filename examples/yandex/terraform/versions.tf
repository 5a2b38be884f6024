terraform {
  required_version = ">= 1.6.3"

  required_providers {
    yandex = {
      source = "yandex-cloud/yandex"
    }
  }
}

# The provider reads YC_TOKEN, YC_CLOUD_ID and YC_FOLDER_ID.
provider "yandex" {
  zone = var.zone
}
