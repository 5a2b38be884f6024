package secret

import (
	"strings"
	"testing"

	"tf-inventory/state"
)

func TestSecretsAreWithheld(t *testing.T) {
	for _, c := range [][2]string{
		{"database_password", `"x"`},
		{"adminPass", `1234`},
		{"ansible_become_pass", `{"__ansible_unsafe":"x"}`},
		{"passwords", `{"alice":"x","web-endpoint":"y"}`},
		{"passwords_by_host", `{"web":"x"}`},
		{"token_for_user", `"x"`},
		{"password_user1", `"x"`},
		{"stackscript_data", `{"a":"x"}`},
		{"azure", `"postgres://app@server:x@db/app"`},
		{"generated", `"postgres://app:$x7Y@db/app"`},
		{"generated", `"postgres://app:#x@db/app"`},
		{"generated", `"Server=db;Password={x7Y;"`},
		{"generated", `"mysql --password <x7Y"`},
		{"kubeconfig_raw", `"apiVersion: v1"`},
		{"approle_secret_id", `"x"`},
		{"consul_encrypt_key", `"x"`},
		{"storage_primary_key", `"Zm9vYmFyYmF6cXV4MTIzNDU2Nzg5MA=="`},
		{"user_data", `"#!/bin/sh"`},
		{"pem", `"-----BEGIN OPENSSH PRIVATE KEY-----"`},
		{"encoded", `"LS0tLS1CRUdJTiBQUklWQVRFIEtFWS0tLS0t"`},
		{"db_url", `"postgres://app:x@db/app"`},
		{"cache", `"redis://:123@cache"`},
		{"broker", `"amqp://app:made-up/x@mq/"`},
		{"links", `["https://example.test","see https://a.test and ftp://u:p@b.test"]`},
		{"by_url", `{"postgres://app:x@db/app":1}`},
		{"dsn", `"app:x@tcp(db:3306)/app"`},
		{"odbc", `"Server=db;User Id=app;Password=x;"`},
		{"blob", `"https://a.test/b?sv=1&sig=x"`},
		{"join", `"kubeadm join 10.0.0.1:6443 --token abc.def"`},
		{"settings", `"{\"password\": \"x\", \"a\": 1}"`},
		{"file", `"db:\n  user: app\n  password: x\n"`},
		{"jwt_key", `"x"`},
		{"creds", `{"u":"a","p":"x"}`},
		{"registries", `{"r":{"auth":"Zm9vYmFyYmF6cXV4MTIzNDU2Nzg5MA=="}}`},
		{"login", `"user admin, password: x"`},
		{"how", `"mysql -h db -P3306 -u root -pmade-up"`},
		{"how", `"curl -u admin:x http://a.test"`},
		{"hosts_ini", `"[web]\nweb ansible_host=10.0.0.1 ansible_ssh_pass=x\n"`},
		{"hosts_yaml", `"all:\n  vars:\n    ansible_become_pass: x\n"`},
		{"site", `"proxy_pass=http://ops:x@10.0.0.5"`}, {"dotenv", `"ASK_PASS=no\nPROXY_PASS=nope"`},
		{"site", `"proxy_pass=https://abcdefghijklmnopqrstuvwx@git.test"`}, {"dotenv", `"DB_PASS=no-way-1"`},
		{"dotenv", `"DB_PASS=x\n"`}, {"dotenv", `"VPN_PSK=x"`}, {"dotenv", `"KEY_PASSPHRASE=x"`},
		{"db", `"jdbc:oracle:thin:scott/x@db:1521/app"`},
		{"clone", `"https://` + strings.Repeat("x", 20) + `@a.test/b.git"`},
		{"join", `"K10` + strings.Repeat("a", 64) + `::server:x"`},
		{"runner", `"glpat-` + strings.Repeat("x", 20) + `"`},
	} {
		if got := Without(c[0], c[1]); got != "" {
			t.Errorf("%s: %s is kept", c[0], got)
		}
	}
}

func TestOrdinaryValuesStay(t *testing.T) {
	for _, c := range [][2]string{
		{"site", `"https://example.test:8443/a@b"`},
		{"repository", `"ssh://git@example.test:2222/a.git"`},
		{"image", `"docker://registry.test:5000/app@sha256:00"`},
		{"ansible_ssh_private_key_file", `"id"`},
		{"ssh_private_key", `"~/.ssh/id_ed25519"`},
		{"kubeconfig", `"/home/ci/.kube/config"`},
		{"private_key", `"keys/deploy"`},
		{"run", `"ansible-playbook --private-key=deploy site.yml"`},
		{"how", `"mysql -h db-prod --port 1 -P3306 -u root -p"`},
		{"auth", `"oidc"`},
		{"service_account_key", `"./key.json"`},
		{"secret_id", `"e6q"`},
		{"secret_ids", `{"db_password":"e6q"}`},
		{"db_secret", `"arn:aws:secretsmanager:eu-west-1:1:secret:db-AbCdEf"`},
		{"db_secret", `{"id":"e6q","name":"db"}`},
		{"secret_ids_by_name", `{"db":"e6q"}`},
		{"lockbox_secret", `"e6q0123456789abcdefg"`},
		{"vm_ids", `{"token-api":"i-1"}`},
		{"metadata_options", `[{"http_tokens":"required"}]`},
		{"get_credentials", `"gcloud container clusters get-credentials main"`},
		{"db_url", `"postgres://app:${DB_PASSWORD}@db/app"`},
		{"site", `"proxy_pass: http://10.0.0.5:8080\nfastcgi_pass = 127.0.0.1:9000"`},
		{"cfg", `"[defaults]\nask_pass = False\n"`}, {"dotenv", `"DB_PASS=/run/secrets/db"`},
		{"site", `"proxy_pass http://10.0.0.1; bypass=1"`}, {"db", `"jdbc:oracle:thin:@db:1521/app"`},
		{"db_url", `"postgres://app:<password>@db/app"`},
		{"odbc", `"Server=db;Password={{ vault_db | quote }};"`},
		{"secrets_bucket", `"vault"`},
		{"token_ttl_seconds", `3600`},
		{"hosts", `{"token-server":"10.0.0.1"}`},
		{"tokenizer", `"bpe"`},
		{"bypass", `"x"`},
		{"state_key", `"envs/production1/network/state"`},
		{"ssh_key", `"ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 ci"`},
		{"wireguard_public_key", `"Zm9vYmFyYmF6cXV4MTIzNDU2Nzg5MA=="`},
		{"kms_key", `"1234abcd-12ab-34cd-56ef-1234567890ab"`},
		{"login", `"ssh -o PasswordAuthentication=no -i key.pem ubuntu@10.0.0.1"`},
		{"how", `"docker login --password $(cat file); TOKEN=$TOKEN run"`},
		{"help", `"To get the password: run vault read"`},
		{"password", `""`},
		{"use_password", `true`},
		{"password", `"{{ vault_password }}"`},
		{"password", `{"__ansible_vault":"$ANSIBLE_VAULT;1.1"}`},
	} {
		if !MayShow(c[0], c[1]) {
			t.Errorf("%s: %s is withheld", c[0], c[1])
		}
	}
}

func TestAMapLosesOnlyItsSecrets(t *testing.T) {
	for whole, want := range map[string]string{
		`{"user":"app","api_key":"x"}`:                                `{"user":"app"}`,
		`[{"id":"a","metadata":{"role":"web","startup-script":"x"}}]`: `[{"id":"a","metadata":{"role":"web"}}]`,
		`[{"name":"DB_PASSWORD","value":"x"},{"name":"PORT","value":"1"}]`: `[{"name":"DB_PASSWORD"},` +
			`{"name":"PORT","value":"1"}]`,
	} {
		if got := Without("app", whole); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAGeneratedKeyOfASensitiveMapIsASecret(t *testing.T) {
	owners := state.Output{Name: "owners", Value: `{"aB3dE5gH7j":"ann","db-replica-01":"bob"}`, Sensitive: true}
	known := Find(Selection{}, &state.State{Outputs: []state.Output{owners}})
	for value, want := range map[string]bool{`{"aB3dE5gH7j":1}`: false, `{"db-replica-01":1}`: true} {
		if known.MayShow("limits", value) != want {
			t.Errorf("%s: want %t", value, want)
		}
	}
}

func TestAnEntryWithNoIndexStandsForEveryIndex(t *testing.T) {
	const address = `module.db["eu"].random_password.admin[1]`
	resource, index, _ := state.ParseAddress(address)
	for text, want := range map[string]bool{
		address:                                    true,
		`module.db['eu'].random_password.admin`:    true,
		`module.db.random_password.admin`:          true,
		`module.db["us"].random_password.admin`:    false,
		`module.db.random_password.admin[0]`:       false,
		`module.db.data.random_password.admin`:     false,
		`random_password.admin`:                    false,
		`module.db.module.a.random_password.admin`: false,
	} {
		entry, err := ParseEntry(text, "")
		if got := Select(entry).HasInstance(&resource, index); err != nil || got != want {
			t.Errorf("%s: got %t, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "db_password", "module.db", "random_password.a.result", "module.a.output.b"} {
		if _, err := ParseEntry(text, ""); err == nil {
			t.Errorf("%q is taken for an entry", text)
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
