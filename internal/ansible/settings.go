package ansible

import (
	"slices"
	"strings"
)

// Setting is one of Ansible's settings and the places that can set it. The fields, and the names within each, are in
// order of strength. Flags such as -u and a play's keywords, which an inventory cannot see, come after Variables.
type Setting struct {
	Name      string
	Variables []string
	Env       []string
	// Keys are those of ansible.cfg, as SECTION.KEY.
	Keys []string
	// Default may have {{ANSIBLE_HOME}}, which stands for the value of Home.
	Default string

	kind kind
	// separator stands between the items of a list, and is "" for a single value.
	separator string
}

// A kind says what Ansible does to the text of a setting.
type kind int

const (
	// Text from ansible.cfg loses one pair of quotes around it.
	textKind kind = iota
	// A number or a boolean keeps its quotes. So `host_key_checking = "true"` is false.
	bareKind
	// A path keeps its quotes too. It may have ~ and $NAME, and starts at the directory of the file that sets it.
	pathKind
)

// The settings of an ssh connection.
var (
	// Connection is the type of the connection, such as ssh, local or winrm. The default of 2.14 is `smart`, which
	// means ssh.
	Connection = Setting{
		Name:      "connection",
		Variables: []string{"ansible_connection"},
		Env:       []string{"ANSIBLE_TRANSPORT"},
		Keys:      []string{"defaults.transport"},
		Default:   "ssh",
	}
	// Host is the address to connect to. Without it, Ansible takes the host's name.
	Host = Setting{
		Name:      "host",
		Variables: []string{"ansible_ssh_host", "ansible_host"},
	}
	User = Setting{
		Name:      "user",
		Variables: []string{"ansible_ssh_user", "ansible_user"},
		Env:       []string{"ANSIBLE_REMOTE_USER"},
		Keys:      []string{"defaults.remote_user"},
	}
	Port = Setting{
		Name:      "port",
		Variables: []string{"ansible_ssh_port", "ansible_port"},
		Env:       []string{"ANSIBLE_REMOTE_PORT"},
		Keys:      []string{"defaults.remote_port"},
		kind:      bareKind,
	}
	// PrivateKeyFile is made absolute only if it is no variable. A variable's path starts at the working directory.
	PrivateKeyFile = Setting{
		Name:      "private_key_file",
		Variables: []string{"ansible_ssh_private_key_file", "ansible_private_key_file"},
		Env:       []string{"ANSIBLE_PRIVATE_KEY_FILE"},
		Keys:      []string{"defaults.private_key_file"},
		kind:      pathKind,
	}
	// PrivateKey is the text of a key, and outranks PrivateKeyFile. Ansible has it since 2.19.
	PrivateKey = Setting{
		Name:      "private_key",
		Variables: []string{"ansible_ssh_private_key", "ansible_private_key"},
		Env:       []string{"ANSIBLE_PRIVATE_KEY"},
	}
	PrivateKeyPassphrase = Setting{
		Name:      "private_key_passphrase",
		Variables: []string{"ansible_ssh_private_key_passphrase", "ansible_private_key_passphrase"},
		Env:       []string{"ANSIBLE_PRIVATE_KEY_PASSPHRASE"},
	}
	// Password is the password itself in a variable, and otherwise the path of a file that has it.
	Password = Setting{
		Name:      "password",
		Variables: []string{"ansible_ssh_password", "ansible_ssh_pass", "ansible_password"},
		Env:       []string{"ANSIBLE_CONNECTION_PASSWORD_FILE"},
		Keys:      []string{"defaults.connection_password_file"},
	}
	AskPass = Setting{
		Name: "ask_pass",
		Env:  []string{"ANSIBLE_ASK_PASS"},
		Keys: []string{"defaults.ask_pass"},
		kind: bareKind,
	}
	HostKeyChecking = Setting{
		Name:      "host_key_checking",
		Variables: []string{"ansible_ssh_host_key_checking", "ansible_host_key_checking"},
		Env:       []string{"ANSIBLE_SSH_HOST_KEY_CHECKING", "ANSIBLE_HOST_KEY_CHECKING"},
		Keys:      []string{"ssh_connection.host_key_checking", "defaults.host_key_checking"},
		Default:   "true",
		kind:      bareKind,
	}
	// SSHArgs come first on ssh's command line, then the options that Ansible makes of the other settings, then
	// SSHCommonArgs and SSHExtraArgs. Of two values for an option, ssh takes the first.
	SSHArgs = Setting{
		Name:      "ssh_args",
		Variables: []string{"ansible_ssh_args"},
		Env:       []string{"ANSIBLE_SSH_ARGS"},
		Keys:      []string{"ssh_connection.ssh_args"},
		Default:   "-C -o ControlMaster=auto -o ControlPersist=60s",
	}
	SSHCommonArgs = Setting{
		Name:      "ssh_common_args",
		Variables: []string{"ansible_ssh_common_args"},
		Env:       []string{"ANSIBLE_SSH_COMMON_ARGS"},
		Keys:      []string{"ssh_connection.ssh_common_args"},
	}
	SSHExtraArgs = Setting{
		Name:      "ssh_extra_args",
		Variables: []string{"ansible_ssh_extra_args"},
		Env:       []string{"ANSIBLE_SSH_EXTRA_ARGS"},
		Keys:      []string{"ssh_connection.ssh_extra_args"},
	}
	SSHExecutable = Setting{
		Name:      "ssh_executable",
		Variables: []string{"ansible_ssh_executable"},
		Env:       []string{"ANSIBLE_SSH_EXECUTABLE"},
		Keys:      []string{"ssh_connection.ssh_executable"},
		Default:   "ssh",
	}
	// Timeout is in seconds. It differs from Ansible's documentation, which lacks ansible_timeout, and lists
	// ANSIBLE_SSH_TIMEOUT and `timeout` under [ssh_connection] although neither reaches ssh.
	Timeout = Setting{
		Name:      "timeout",
		Variables: []string{"ansible_ssh_timeout", "ansible_timeout"},
		Env:       []string{"ANSIBLE_TIMEOUT"},
		Keys:      []string{"defaults.timeout"},
		Default:   "10",
		kind:      bareKind,
	}

	// ConnectionSettings are those that make up the ssh command.
	ConnectionSettings = []Setting{
		Connection, Host, User, Port, PrivateKeyFile, HostKeyChecking,
		SSHArgs, SSHCommonArgs, SSHExtraArgs, SSHExecutable, Timeout,
	}
	// LoginSettings are about secrets, which do not stand on ssh's command line.
	LoginSettings = []Setting{PrivateKey, PrivateKeyPassphrase, Password, AskPass}
)

// The settings that decide how Ansible finds and reads an inventory.
var (
	Inventory = Setting{
		Name:      "inventory",
		Env:       []string{"ANSIBLE_INVENTORY"},
		Keys:      []string{"defaults.inventory"},
		Default:   "/etc/ansible/hosts",
		kind:      pathKind,
		separator: ",",
	}
	EnablePlugins = Setting{
		Name:      "enable_plugins",
		Env:       []string{"ANSIBLE_INVENTORY_ENABLED"},
		Keys:      []string{"inventory.enable_plugins"},
		Default:   "host_list, script, auto, yaml, ini, toml",
		separator: ",",
	}
	InventoryPlugins = Setting{
		Name:      "inventory_plugins",
		Env:       []string{"ANSIBLE_INVENTORY_PLUGINS"},
		Keys:      []string{"defaults.inventory_plugins"},
		Default:   "{{ANSIBLE_HOME}}/plugins/inventory:/usr/share/ansible/plugins/inventory",
		kind:      pathKind,
		separator: ":",
	}
	// CollectionsPath leaves out the older spelling collections_paths, which 2.20 no longer reads.
	CollectionsPath = Setting{
		Name:      "collections_path",
		Env:       []string{"ANSIBLE_COLLECTIONS_PATH"},
		Keys:      []string{"defaults.collections_path"},
		Default:   "{{ANSIBLE_HOME}}/collections:/usr/share/ansible/collections",
		kind:      pathKind,
		separator: ":",
	}
	RolesPath = Setting{
		Name:      "roles_path",
		Env:       []string{"ANSIBLE_ROLES_PATH"},
		Keys:      []string{"defaults.roles_path"},
		Default:   "{{ANSIBLE_HOME}}/roles:/usr/share/ansible/roles:/etc/ansible/roles",
		kind:      pathKind,
		separator: ":",
	}
	Home = Setting{
		Name:    "home",
		Env:     []string{"ANSIBLE_HOME"},
		Keys:    []string{"defaults.home"},
		Default: "~/.ansible",
		kind:    pathKind,
	}
	// Precedence orders the places that give a group variables, from the weakest. One that it lacks does not count.
	Precedence = Setting{
		Name: "precedence",
		Env:  []string{"ANSIBLE_PRECEDENCE"},
		Keys: []string{"defaults.precedence"},
		Default: "all_inventory, groups_inventory, all_plugins_inventory, all_plugins_play, " +
			"groups_plugins_inventory, groups_plugins_play",
		separator: ",",
	}
	// YAMLExtensions are those of the files in group_vars/ and host_vars/, in the order in which Ansible tries them.
	YAMLExtensions = Setting{
		Name:      "yaml_valid_extensions",
		Env:       []string{"ANSIBLE_YAML_FILENAME_EXT"},
		Keys:      []string{"defaults.yaml_valid_extensions"},
		Default:   ".yml, .yaml, .json",
		separator: ",",
	}
	// PlaybookDir counts for ansible and ansible-inventory. For ansible-playbook, the playbook's own directory does.
	PlaybookDir = Setting{
		Name: "playbook_dir",
		Env:  []string{"ANSIBLE_PLAYBOOK_DIR"},
		Keys: []string{"defaults.playbook_dir"},
		kind: pathKind,
	}
)

// The settings that name the passwords of vaults.
var (
	vaultPasswordFile = Setting{
		Name: "vault_password_file",
		Env:  []string{"ANSIBLE_VAULT_PASSWORD_FILE"},
		Keys: []string{"defaults.vault_password_file"},
		kind: pathKind,
	}
	// vaultIdentities has items such as LABEL@FILE. Their paths start at the working directory.
	vaultIdentities = Setting{
		Name:      "vault_identity_list",
		Env:       []string{"ANSIBLE_VAULT_IDENTITY_LIST"},
		Keys:      []string{"defaults.vault_identity_list"},
		separator: ",",
	}
)

// IsSSH reports whether a value of Connection means ssh. So does "".
func IsSSH(connection string) bool {
	shortName := connection[strings.LastIndexByte(connection, '.')+1:]
	return slices.Contains([]string{"", "ssh", "smart", "paramiko", "paramiko_ssh"}, shortName)
}

// VariableIn returns the variable that decides the setting, if one of the variables does.
func (s Setting) VariableIn(variables []Variable) (Variable, bool) {
	v, place := Layers{{Vars: Vars{Variables: variables}}}.Lookup(s.Variables...)
	return v, place >= 0
}
