package backend

import (
	"slices"
	"strings"

	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

// row is all that the package knows about one backend, apart from the protocol that its store speaks.
type row struct {
	// name is the backend's type, as in `backend "s3"`.
	name string
	// settings lists what the backend's block takes.
	settings settings.Schema
	// namedBy lists the settings from which a source with no project gets its name. The first that is set counts.
	namedBy []string
	// url is nil if no URL can name a state of this backend.
	url *urlForm

	// A backend that keeps each state under a key has openBucket and layout. Any other has open.
	openBucket func(*settings.Settings, *store.Shared) (store.Bucket, error)
	layout     func(*settings.Settings) store.Layout
	open       func(*settings.Settings, *store.Shared) (store.Backend, error)

	// pullWhenUnsure sends a source through `state pull` if it has a binary_path, or a setting that the row does not
	// list. Without it, such a setting is passed over in a block and is an error in backend_config.
	pullWhenUnsure bool
	// pullIf, unless it is nil, names further settings that only `state pull` supports.
	pullIf func(*settings.Settings) bool
	// createsState is set if `init` and `state pull` store an empty default state where they find none.
	createsState bool
}

// urlForm says how a URL names a state: as SCHEME://BUCKET/KEY?SETTINGS, or by being the value of one setting.
type urlForm struct {
	schemes []string
	// setting is the setting that takes the whole URL, or "" for the form with a bucket.
	setting string
	// query lists the settings that may follow a key.
	query []string
	// hasWorkspaces is set if the key is that of the default workspace, and the others are at PREFIX/WORKSPACE/KEY.
	hasWorkspaces bool
	// credentialsHint says where credentials go, for someone who put them in front of the bucket.
	credentialsHint string
}

// table has a row for each backend that is read directly.
var table = []row{
	{
		name: "local",
		settings: settings.Schema{
			{Name: "path", Locates: true},
			{Name: "workspace_dir", Locates: true},
		},
		namedBy: []string{"path"},
		open:    store.OpenLocal,
	},
	{
		name: "s3",
		settings: settings.Schema{
			{Name: "bucket", Locates: true},
			{Name: "key", Locates: true},
			{Name: "workspace_key_prefix", Locates: true},
			{
				Name: "endpoint", Locates: true, Replaces: []string{"endpoints.s3"},
				Env: []string{"AWS_ENDPOINT_URL_S3", "AWS_S3_ENDPOINT", "AWS_ENDPOINT_URL"},
			},
			{Name: "endpoints.s3", Locates: true, Replaces: []string{"endpoint"}},
			{Name: "region", Locates: true, Env: []string{"AWS_REGION", "AWS_DEFAULT_REGION"}},
			{Name: "use_path_style", Replaces: []string{"force_path_style"}},
			{Name: "force_path_style", Replaces: []string{"use_path_style"}},
			{Name: "profile", Replaces: []string{"access_key", "secret_key", "token"}},
			{Name: "access_key", Secret: true, Replaces: []string{"token"}},
			{Name: "secret_key", Secret: true},
			{Name: "token", Secret: true},
			{Name: "sse_customer_key", Secret: true, Env: []string{"AWS_SSE_CUSTOMER_KEY"}},
			{Name: "shared_credentials_files", Env: []string{"AWS_SHARED_CREDENTIALS_FILE"}},
			{Name: "shared_config_files", Env: []string{"AWS_SHARED_CONFIG_FILE"}},
			{Name: "custom_ca_bundle", Env: []string{"AWS_CA_BUNDLE"}},
			{
				Name: "dynamodb_endpoint", Replaces: []string{"endpoints.dynamodb"},
				Env: []string{"AWS_ENDPOINT_URL_DYNAMODB", "AWS_DYNAMODB_ENDPOINT", "AWS_ENDPOINT_URL"},
			},
			{Name: "endpoints.sso", Env: []string{"AWS_ENDPOINT_URL_SSO"}},
			{Name: "sts_endpoint", Env: []string{"AWS_ENDPOINT_URL_STS", "AWS_STS_ENDPOINT"}},
			{
				Name: "ec2_metadata_service_endpoint",
				Env:  []string{"AWS_EC2_METADATA_SERVICE_ENDPOINT", "AWS_METADATA_URL"},
			},
			{Name: "assume_role_with_web_identity.role_arn", Env: []string{"AWS_ROLE_ARN"}},
			{Name: "assume_role_with_web_identity.session_name", Env: []string{"AWS_ROLE_SESSION_NAME"}},
			{
				Name: "assume_role_with_web_identity.web_identity_token", Secret: true,
				Env: []string{"AWS_WEB_IDENTITY_TOKEN"},
			},
			{
				Name: "assume_role_with_web_identity.web_identity_token_file",
				Env:  []string{"AWS_WEB_IDENTITY_TOKEN_FILE"},
			},
		}.And(`use_lockfile encrypt kms_key_id acl state_tags lock_tags sts_region iam_endpoint
			dynamodb_table use_dualstack_endpoint use_fips_endpoint use_legacy_workflow
			shared_credentials_file assume_role role_arn session_name external_id assume_role_duration_seconds
			assume_role_policy assume_role_policy_arns assume_role_tags assume_role_transitive_tag_keys
			allowed_account_ids forbidden_account_ids ec2_metadata_service_endpoint_mode skip_credentials_validation
			skip_metadata_api_check skip_region_validation skip_requesting_account_id skip_s3_checksum
			insecure http_proxy https_proxy no_proxy max_retries retry_mode`),
		namedBy: []string{"key"},
		url: &urlForm{
			schemes:         []string{"s3"},
			query:           []string{"endpoint", "region", "profile", "use_path_style", "use_lockfile"},
			hasWorkspaces:   true,
			credentialsHint: "set AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL, or use backend_config",
		},
		openBucket: store.OpenS3,
		layout:     store.S3Layout,
	},
	{
		name: "http",
		settings: settings.Schema{
			{Name: "address", Locates: true, Env: []string{"TF_HTTP_ADDRESS"}},
			{Name: "username", Env: []string{"TF_HTTP_USERNAME"}},
			{Name: "password", Secret: true, Env: []string{"TF_HTTP_PASSWORD"}},
			{Name: "headers", Secret: true},
			{Name: "client_ca_certificate_pem", Env: []string{"TF_HTTP_CLIENT_CA_CERTIFICATE_PEM"}},
			{Name: "client_certificate_pem", Env: []string{"TF_HTTP_CLIENT_CERTIFICATE_PEM"}},
			{Name: "client_private_key_pem", Secret: true, Env: []string{"TF_HTTP_CLIENT_PRIVATE_KEY_PEM"}},
			{Name: "retry_max", Env: []string{"TF_HTTP_RETRY_MAX"}},
		}.And(`skip_cert_verification retry_wait_min retry_wait_max
			update_method lock_address lock_method unlock_address unlock_method`),
		namedBy: []string{"address"},
		url:     &urlForm{schemes: []string{"http", "https"}, setting: "address"},
		open:    store.OpenHTTP,
	},
	{
		name: "remote",
		settings: settings.Schema{
			{Name: "hostname", Locates: true},
			{Name: "organization", Locates: true},
			{Name: "token", Secret: true},
			{Name: "workspaces", Block: true},
			{Name: "workspaces.name", Locates: true},
			{Name: "workspaces.prefix", Locates: true},
		},
		namedBy: []string{"workspaces.name"},
		open:    store.OpenHCP,
	},
	{
		name: "cloud",
		settings: settings.Schema{
			{Name: "hostname", Locates: true, Env: []string{"TF_CLOUD_HOSTNAME"}},
			{Name: "organization", Locates: true, Env: []string{"TF_CLOUD_ORGANIZATION"}},
			{Name: "token", Secret: true},
			{Name: "workspaces", Block: true},
			{Name: "workspaces.name", Locates: true},
			{Name: "workspaces.project", Env: []string{"TF_CLOUD_PROJECT"}},
		},
		namedBy: []string{"workspaces.name"},
		open:    store.OpenHCP,
	},
	{
		name: "kubernetes",
		settings: settings.Schema{
			{Name: "secret_suffix", Locates: true},
			{Name: "namespace", Locates: true, Env: []string{"KUBE_NAMESPACE"}},
			{Name: "host", Locates: true, Env: []string{"KUBE_HOST"}},
			{Name: "config_context", Locates: true, Env: []string{"KUBE_CTX"}},
			{Name: "config_context_cluster", Locates: true, Env: []string{"KUBE_CTX_CLUSTER"}},
			{Name: "config_context_auth_info", Env: []string{"KUBE_CTX_AUTH_INFO"}},
			{Name: "config_path", Env: []string{"KUBE_CONFIG_PATH"}},
			{Name: "config_paths", Replaces: []string{"config_path"}},
			{Name: "in_cluster_config", Env: []string{"KUBE_IN_CLUSTER_CONFIG"}},
			{Name: "insecure", Env: []string{"KUBE_INSECURE"}},
			{Name: "username", Env: []string{"KUBE_USER"}},
			{Name: "password", Secret: true, Env: []string{"KUBE_PASSWORD"}},
			{Name: "token", Secret: true, Env: []string{"KUBE_TOKEN"}},
			{Name: "cluster_ca_certificate", Env: []string{"KUBE_CLUSTER_CA_CERT_DATA"}},
			{Name: "client_certificate", Env: []string{"KUBE_CLIENT_CERT_DATA"}},
			{Name: "client_key", Secret: true, Env: []string{"KUBE_CLIENT_KEY_DATA"}},
			{Name: "exec", Block: true},
		}.And("labels load_config_file"),
		namedBy:      []string{"secret_suffix"},
		open:         store.OpenKubernetes,
		createsState: true,
	},
	gcsRow, azureRow, pgRow, consulRow,
}

// otherBackends stands for every backend that has no row. It has no store, so Terraform reads the state and checks
// the settings. It lists only those settings that need care on their way to Terraform.
var otherBackends = row{
	settings: settings.Schema{
		{Name: "profile", Replaces: []string{"access_key", "secret_key", "token"}},
		{Name: "access_key", Secret: true, Replaces: []string{"token"}},
		{Name: "assume_role", Block: true},
	},
	namedBy:        []string{"key", "path", "prefix", "address", "schema_name"},
	pullWhenUnsure: true,
}

func rowFor(backendType string) *row {
	for i := range table {
		if table[i].name == backendType {
			return &table[i]
		}
	}
	return &otherBackends
}

func schemaOf(backendType string) settings.Schema { return rowFor(backendType).settings }

// rowForURL returns nil if no backend has the URL's scheme.
func rowForURL(location string) *row {
	scheme, _, isURL := strings.Cut(location, "://")
	for i := range table {
		if isURL && table[i].url != nil && slices.Contains(table[i].url.schemes, strings.ToLower(scheme)) {
			return &table[i]
		}
	}
	return nil
}

// needsPull reports whether a state with these settings can only be read through `state pull`.
func (b *row) needsPull(s *settings.Settings) bool {
	if b.open == nil && b.openBucket == nil || s.UsesUnsupported() || b.pullIf != nil && b.pullIf(s) {
		return true
	}
	return b.pullWhenUnsure && s.UsesUnlisted()
}

// openStore checks the settings. Nothing goes over the network until a state is listed or fetched.
func (b *row) openStore(s *settings.Settings, shared *store.Shared) (store.Backend, error) {
	if b.open != nil {
		return b.open(s, shared)
	}
	layout := b.layout(s)
	bucket, err := b.openBucket(s, shared)
	if err != nil {
		return nil, err
	}
	return store.InBucket(bucket, layout), s.Err()
}
