package machine

import (
	"strings"
	"testing"
)

func TestCarriesSecrets(t *testing.T) {
	const carriers = `metadata all_metadata extended_metadata user_metadata metadata_startup_script user_data
		user_data_base64 user-data custom_data cloud_init cloud_init_userdata cloud_config cloudinit coreos_ignition
		userdata_details stackscript_data ipxe_script admin_password admin_pass root_pass vnc_pass default_password
		cipassword image_password password_data administrator_pw passwd kvm ssh_private_key private_key
		disk_encryption_key_raw rsa_encrypted_key additional_unattend_content windows_sysprep_text
		run_once_command_list extra_config vapp guest_customization_cloud_init_user_data personality
		remote_console_url remote_console_ws dbPass API_KEY pass2 splunk-token license_key environment.DB_URL`
	const harmless = `id name description subscription_id metadata_options key_name key_pair ssh_keys kms_key_id
		passthrough bypass network_interface power_state console user_id`
	for want, names := range map[bool]string{true: carriers, false: harmless} {
		for name := range strings.FieldsSeq(names) {
			if carriesSecrets(name) != want {
				t.Errorf("%s: want %t", name, want)
			}
		}
	}
}

func TestAppendAttributes(t *testing.T) {
	m := find(t, resource("aws_instance.a", `{"ami": "a", "user_data": "s1", "env": ["s2"],
		"marked": "s3", "list": [1, "s4"],
		"os": [{"user": "u", "env": "prod", "admin_password": "s5"}], "tags": {"token": "label"}}`,
		"marked", "list.1"))[0]
	for _, c := range []struct {
		names []string
		all   bool
		want  string
	}{
		{nil, true, `{"ami":"a","list":[1,null],"os":[{"user":"u","env":"prod"}],"tags":{"token":"label"}}`},
		{[]string{"user_data", "marked", "absent"}, false, `{"user_data":"s1"}`},
		{[]string{"os"}, true,
			`{"ami":"a","list":[1,null],"os":[{"user":"u","env":"prod","admin_password":"s5"}],` +
				`"tags":{"token":"label"}}`},
	} {
		if got := string(m.AppendAttributes(nil, c.names, c.all)); got != c.want {
			t.Errorf("%v, %t:\n got %s\nwant %s", c.names, c.all, got, c.want)
		}
	}
}
