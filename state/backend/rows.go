package backend

import (
	"os"
	"slices"
	"strings"

	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

// These rows of the table are for backends that `state pull` can also read, and does where they are unsure.

var gcsRow = row{
	name: "gcs",
	settings: settings.Schema{
		{Name: "bucket", Locates: true},
		{Name: "prefix", Locates: true},
		{Name: "access_token", Secret: true, Env: []string{"GOOGLE_OAUTH_ACCESS_TOKEN"}},
		{Name: "credentials", Secret: true, Env: googleVariables("CREDENTIALS"), Replaces: []string{"access_token"}},
		{Name: "impersonate_service_account", Env: googleVariables("IMPERSONATE_SERVICE_ACCOUNT")},
		{Name: "storage_custom_endpoint", Env: googleVariables("STORAGE_CUSTOM_ENDPOINT")},
		{Name: "encryption_key", Secret: true, Env: []string{"GOOGLE_ENCRYPTION_KEY"}},
		{Name: "universe_domain", Unsupported: true, Env: []string{
			"GOOGLE_BACKEND_UNIVERSE_DOMAIN", "GOOGLE_UNIVERSE_DOMAIN", "GOOGLE_CLOUD_UNIVERSE_DOMAIN",
		}},
	}.And("impersonate_service_account_delegates kms_encryption_key"),
	namedBy: []string{"prefix"},
	url: &urlForm{
		schemes:         []string{"gs"},
		query:           []string{"storage_custom_endpoint"},
		credentialsHint: "set GOOGLE_CREDENTIALS or GOOGLE_OAUTH_ACCESS_TOKEN",
	},
	openBucket:     store.OpenGCS,
	layout:         store.GCSLayout,
	createsState:   true,
	pullWhenUnsure: true,
	pullIf:         func(*settings.Settings) bool { return os.Getenv("STORAGE_EMULATOR_HOST") != "" },
}

func googleVariables(name string) []string {
	return []string{"GOOGLE_BACKEND_" + name, "GOOGLE_" + name}
}

var azureRow = row{
	name: "azurerm",
	settings: slices.Concat(settings.Schema{
		{Name: "storage_account_name", Locates: true},
		{Name: "container_name", Locates: true},
		{Name: "key", Locates: true},
		{Name: "metadata_host", Env: []string{"ARM_METADATA_HOSTNAME", "ARM_METADATA_HOST"}},
		{Name: "lookup_blob_endpoint", Env: []string{"ARM_USE_DNS_ZONE_ENDPOINT"}},
		{Name: "use_azuread_auth", Env: []string{"ARM_USE_AZUREAD"}},
		{Name: "oidc_token_file_path", Env: []string{"ARM_OIDC_TOKEN_FILE_PATH", "AZURE_FEDERATED_TOKEN_FILE"}},
		{Name: "oidc_request_url", Env: []string{"ARM_OIDC_REQUEST_URL", "ACTIONS_ID_TOKEN_REQUEST_URL"}},
		{
			Name: "oidc_request_token", Secret: true,
			Env: []string{"ARM_OIDC_REQUEST_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "SYSTEM_ACCESSTOKEN"},
		},
		{Name: "ado_pipeline_service_connection_id", Env: []string{
			"ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID", "ARM_OIDC_AZURE_SERVICE_CONNECTION_ID",
			"AZURESUBSCRIPTION_SERVICE_CONNECTION_ID",
		}},
	}.And("resource_group_name ado_service_connection_id snapshot timeout_seconds encryption_scope"),
		withARMVariables(settings.Setting{}, `environment subscription_id tenant_id client_id
			client_id_file_path client_secret_file_path client_certificate_path
			use_oidc use_msi use_aks_workload_identity use_cli`),
		withARMVariables(settings.Setting{Secret: true},
			"access_key sas_token client_secret client_certificate client_certificate_password oidc_token"),
		withARMVariables(settings.Setting{Unsupported: true}, "endpoint msi_endpoint"),
		withARMVariables(settings.Setting{Unsupported: true, Secret: true}, "customer_provided_key"),
	),
	namedBy:        []string{"key"},
	openBucket:     store.OpenAzure,
	layout:         store.AzureLayout,
	createsState:   true,
	pullWhenUnsure: true,
	pullIf:         store.AzureNeedsPull,
}

// withARMVariables returns settings that are alike, each with the variable ARM_ and its name.
func withARMVariables(like settings.Setting, names string) settings.Schema {
	var schema settings.Schema
	for name := range strings.FieldsSeq(names) {
		like.Name, like.Env = name, []string{"ARM_" + strings.ToUpper(name)}
		schema = append(schema, like)
	}
	return schema
}

var pgRow = row{
	name: "pg",
	settings: settings.Schema{
		{Name: "conn_str", Secret: true, Locates: true, Env: []string{"PG_CONN_STR"}},
		{Name: "schema_name", Locates: true, Env: []string{"PG_SCHEMA_NAME"}},
		{Name: "table_name", Locates: true, Env: []string{"PG_TABLE_NAME"}},
	}.And("index_name skip_schema_creation skip_table_creation skip_index_creation"),
	namedBy:        []string{"schema_name"},
	open:           store.OpenPG,
	pullWhenUnsure: true,
	pullIf:         store.PGNeedsPull,
}

var consulRow = row{
	name: "consul",
	settings: settings.Schema{
		{Name: "path", Locates: true},
		{Name: "address", Locates: true, Env: []string{"CONSUL_HTTP_ADDR"}},
		{Name: "datacenter", Locates: true},
		{Name: "access_token", Secret: true, Env: []string{"CONSUL_HTTP_TOKEN"}},
		{Name: "http_auth", Secret: true, Env: []string{"CONSUL_HTTP_AUTH"}},
		{Name: "ca_file", Env: []string{"CONSUL_CACERT"}},
		{Name: "cert_file", Env: []string{"CONSUL_CLIENT_CERT"}},
		{Name: "key_file", Env: []string{"CONSUL_CLIENT_KEY"}},
	}.And("scheme gzip lock"),
	namedBy:        []string{"path", "address"},
	openBucket:     store.OpenConsul,
	layout:         store.ConsulLayout,
	pullWhenUnsure: true,
	pullIf:         store.ConsulNeedsPull,
}
