terraform {
  required_version = ">= 1.6.3"

  required_providers {
    yandex = {
      source = "yandex-cloud/yandex"
    }
  }
}

# The provider reads YC_CLOUD_ID, YC_FOLDER_ID, and YC_TOKEN or YC_SERVICE_ACCOUNT_KEY_FILE.
provider "yandex" {
  zone = "ru-central1-a"
}
