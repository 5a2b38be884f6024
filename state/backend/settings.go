package backend

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tf-inventory/internal/suggest"
	"tf-inventory/state/backend/internal/project"
	"tf-inventory/state/backend/internal/settings"
	"tf-inventory/state/backend/internal/store"
)

// userValues merges BackendConfigFiles and BackendConfig.
func (p place) userValues() (settings.Values, error) {
	values := settings.Values{}
	for _, name := range p.BackendConfigFiles {
		path, err := p.findConfigFile(name)
		if err != nil {
			return nil, err
		}
		file, err := project.ReadBackendFile(path)
		if err != nil {
			return nil, fmt.Errorf("backend_config_files: %w", err)
		}
		values.Overlay(file)
	}
	inline := settings.Values{}
	for name, raw := range p.BackendConfig {
		if !json.Valid(raw) {
			return nil, fmt.Errorf("backend_config: the value of %q is not JSON\nencode it with json.Marshal", name)
		}
		inline[name] = settings.FromJSON(gjson.ParseBytes(raw))
	}
	values.Overlay(inline)
	return values, nil
}

// findConfigFile also looks in the project, where `terraform init` would. A name that starts with a dot segment
// is for Dir first.
func (p place) findConfigFile(name string) (string, error) {
	path, inProject := settings.Path(p.Dir, name), settings.Path(p.projectDir, name)
	switch isAnchored := strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../"); {
	case !exists(inProject):
	case !exists(path):
		return inProject, nil
	case !isAnchored && store.PhysicalPath(path) != store.PhysicalPath(inProject):
		return "", fmt.Errorf("backend_config_files: %s is both beside the config and in the project\nwrite ./%[1]s for the first, or rename one", name)
	}
	return path, nil
}

// checkSettingNames refuses a mistyped setting, which could otherwise lead to another state or another service.
// Blocks and files are shared with Terraform, whose next release may add settings, so they are not checked.
func checkSettingNames(backendType string, config map[string]json.RawMessage) error {
	known := strings.Fields(knownSettings(backendType))
	for _, name := range slices.Sorted(maps.Keys(config)) {
		if len(known) > 0 && !slices.Contains(known, name) {
			return fmt.Errorf("backend_config: the %s backend has no setting %q%s\nit takes the arguments of Terraform's backend block",
				backendType, name, suggest.Hint(name, known))
		}
	}
	return nil
}

// knownSettings returns "" for the backends whose settings Terraform checks itself.
func knownSettings(backendType string) string {
	switch backendType {
	case project.Local:
		return "path workspace_dir"
	case "remote", "cloud":
		return "hostname organization token workspaces"
	case "http":
		return `address username password headers skip_cert_verification retry_max retry_wait_min retry_wait_max
			client_ca_certificate_pem client_certificate_pem client_private_key_pem
			update_method lock_address lock_method unlock_address unlock_method`
	case "s3":
		return `bucket key region workspace_key_prefix use_lockfile encrypt sse_customer_key kms_key_id acl state_tags lock_tags
			endpoint endpoints sts_endpoint sts_region iam_endpoint dynamodb_endpoint dynamodb_table
			use_path_style force_path_style use_dualstack_endpoint use_fips_endpoint use_legacy_workflow
			access_key secret_key token profile shared_credentials_file shared_credentials_files shared_config_files
			assume_role assume_role_with_web_identity role_arn session_name external_id assume_role_duration_seconds
			assume_role_policy assume_role_policy_arns assume_role_tags assume_role_transitive_tag_keys
			allowed_account_ids forbidden_account_ids ec2_metadata_service_endpoint ec2_metadata_service_endpoint_mode
			skip_credentials_validation skip_metadata_api_check skip_region_validation skip_requesting_account_id skip_s3_checksum
			custom_ca_bundle insecure http_proxy https_proxy no_proxy max_retries retry_mode`
	}
	return ""
}
