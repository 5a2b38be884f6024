package secret

import (
	"strings"
	"testing"
)

func TestMayShow(t *testing.T) {
	for _, c := range []struct {
		name, json string
		isSecret   bool
	}{
		{"database_password", `"x"`, true},
		{"adminPass", `1234`, true},
		{"ansible_become_pass", `"x"`, true},
		{"db", `{"user":"app","api_key":"x"}`, true},
		{"users", `[{"token":"x"}]`, true},
		{"pem", `"-----BEGIN OPENSSH PRIVATE KEY-----"`, true},
		{"dsn", `"postgres://app:x@db/app"`, true},
		{"site", `"https://example.test:8443/a@b"`, false},
		{"ansible_ssh_private_key_file", `"~/.ssh/id"`, false},
		{"secret_id", `"e6q"`, false},
		{"bypass", `"x"`, false},
		{"password", `""`, false},
		{"use_password", `true`, false},
		{"password", `{"__ansible_vault":"$ANSIBLE_VAULT;1.1"}`, false},
	} {
		if got := MayShow(c.name, c.json); got == c.isSecret {
			t.Errorf("MayShow(%q, %s) = %v", c.name, c.json, got)
		}
	}
}

func TestMayShowKey(t *testing.T) {
	const secrets = `metadata all_metadata extended_metadata user_metadata metadata_startup_script user_data
		user_data_base64 user-data custom_data cloud_init cloud_init_userdata cloud_config cloudinit coreos_ignition
		userdata_details stackscript_data ipxe_script admin_password admin_pass root_pass vnc_pass default_password
		cipassword image_password password_data administrator_pw passwd kvm ssh_private_key private_key
		disk_encryption_key_raw rsa_encrypted_key additional_unattend_content windows_sysprep_text
		run_once_command_list extra_config vapp guest_customization_cloud_init_user_data personality
		remote_console_url remote_console_ws dbPass API_KEY pass2 splunk-token license_key environment.DB_URL`
	const harmless = `id name description subscription_id metadata_options key_name key_pair ssh_keys kms_key_id
		passthrough bypass network_interface power_state console user_id`
	for want, names := range map[bool]string{false: secrets, true: harmless} {
		for name := range strings.FieldsSeq(names) {
			if MayShowKey(name) != want {
				t.Errorf("%s: want %t", name, want)
			}
		}
	}
}
