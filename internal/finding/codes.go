package finding

// Level says what a finding does to a run.
type Level int

const (
	// Advice is shown only by --check, which still passes.
	Advice Level = iota
	// Warning is shown by every mode, and fails --check.
	Warning
	// Error also fails the modes that a playbook depends on. The modes for people show it as a warning, since they
	// are how one finds its cause.
	Error
)

// Code is a kind of finding. Users see its name, in --check --json and in the manual.
type Code struct {
	Name  string
	Level Level
}

// MarshalText gives the name.
func (c Code) MarshalText() ([]byte, error) { return []byte(c.Name), nil }

// Codes has every code of the table below.
var Codes []Code

func code(name string, level Level) Code {
	Codes = append(Codes, Code{name, level})
	return Code{name, level}
}

// Which machines are hosts.
var (
	NoHosts           = code("no_hosts", Warning)
	NoMachines        = code("no_machines", Warning)
	UnknownMachines   = code("unknown_machines", Error)
	MaybeMachines     = code("maybe_machines", Warning)
	UnknownType       = code("unknown_type", Advice)
	ExcludedByAddress = code("excluded_by_address", Warning)
	AmbiguousName     = code("ambiguous_name", Error)
	AmbiguousOutput   = code("ambiguous_output", Error)
	Expect            = code("expect", Error)
	MembersUnknown    = code("members_unknown", Error)
	NodePool          = code("node_pool", Advice)
	LabelUnknown      = code("label_unknown", Error)
	LabelLeftOut      = code("label_left_out", Warning)
	Tainted           = code("tainted", Advice)
)

// Their names.
var (
	LostName         = code("lost_name", Error)
	MisspeltName     = code("misspelt_name", Error)
	Renamed          = code("renamed", Advice)
	Localhost        = code("localhost", Warning)
	HostnamesIgnored = code("hostnames_ignored", Advice)
	HostnameUnused   = code("hostname_unused", Warning)
	UnknownName      = code("unknown_name", Warning)
	EmptyExclusion   = code("empty_exclusion", Advice)
)

// Their addresses.
var (
	NoAddress         = code("no_address", Warning)
	BadAddress        = code("bad_address", Warning)
	SharedAddress     = code("shared_address", Error)
	StaleAddress      = code("stale_address", Warning)
	Alias             = code("alias", Warning)
	AddressPending    = code("address_pending", Warning)
	SeveralAddresses  = code("several_addresses", Error)
	AddressOverridden = code("address_overridden", Advice)
)

// The config and its rules.
var (
	RuleFails        = code("rule_fails", Warning)
	UnknownVariable  = code("unknown_variable", Error)
	WrongType        = code("wrong_type", Error)
	Unsorted         = code("unsorted", Warning)
	UnusedVars       = code("unused_vars", Advice)
	RuleUnused       = code("rule_unused", Advice)
	ReservedName     = code("reserved_name", Advice)
	InvalidName      = code("invalid_name", Warning)
	DeclaredTemplate = code("declared_template", Warning)
	IgnoredKey       = code("ignored_key", Advice)
	MisspeltKey      = code("misspelt_key", Error)
)

// Secrets.
var (
	SensitiveRule        = code("sensitive_rule", Error)
	SensitiveDeclaration = code("sensitive_declaration", Error)
	SensitiveAddress     = code("sensitive_address", Error)
	WithheldLabel        = code("withheld_label", Error)
	SensitiveLabels      = code("sensitive_labels", Advice)
	NoVisibleLabels      = code("no_visible_labels", Warning)
	SensitiveNotFound    = code("sensitive_not_found", Warning)
	UnmarkedSecret       = code("unmarked_secret", Advice)
)

// Which state is read.
var (
	Applying            = code("applying", Warning)
	LockUnknown         = code("lock_unknown", Error)
	ErroredState        = code("errored_state", Error)
	NeverApplied        = code("never_applied", Error)
	WorkspaceOverridden = code("workspace_overridden", Error)
)

// What a plan changes.
var (
	ChangeUnknown  = code("change_unknown", Error)
	LeavingUnknown = code("leaving_unknown", Error)
	LeavingDeposed = code("leaving_deposed", Warning)
)

// What the clouds say.
var (
	Gone              = code("gone", Warning)
	NoMembers         = code("no_members", Error)
	MembersToCome     = code("members_to_come", Warning)
	NotLive           = code("not_live", Advice)
	AddressWillChange = code("address_will_change", Advice)
	MembersWillChange = code("members_will_change", Warning)
)

// How hosts are reached.
var (
	BastionUnreachable = code("bastion_unreachable", Error)
	BastionAmbiguous   = code("bastion_ambiguous", Error)
	BastionUnclear     = code("bastion_unclear", Warning)
	BastionGuessed     = code("bastion_guessed", Advice)
	RouteOverridden    = code("route_overridden", Warning)
	OwnRoute           = code("own_route", Advice)
	HostKeysOff        = code("host_keys_off", Advice)
	HostKeyByAddress   = code("host_key_by_address", Advice)
	OnlyAnsibleKnows   = code("only_ansible_knows", Advice)
	WindowsConnection  = code("windows_connection", Advice)
)

// What --wait finds on hosts that count as ready.
var (
	LoginUnchecked   = code("login_unchecked", Warning)
	HostKeyUnknown   = code("host_key_unknown", Warning)
	CloudInitWarning = code("cloud_init_warning", Warning)
)

// Whether Ansible will run the config. Only --check looks for these.
var (
	BadAnsibleCfg      = code("bad_ansible_cfg", Warning)
	NotExecutable      = code("not_executable", Warning)
	Noexec             = code("noexec", Warning)
	CRLFShebang        = code("crlf_shebang", Warning)
	EncodedShebang     = code("encoded_shebang", Warning)
	ShebangFlags       = code("shebang_flags", Warning)
	ScriptDisabled     = code("script_disabled", Warning)
	PluginDisabled     = code("plugin_disabled", Warning)
	NotYAMLName        = code("not_yaml_name", Warning)
	PlaybookDirMissing = code("playbook_dir_missing", Warning)
	PlaybookDir        = code("playbook_dir", Advice)
	ScriptsOff         = code("scripts_off", Advice)
	NoShebang          = code("no_shebang", Advice)
	NotOnPath          = code("not_on_path", Advice)
	NotUTF8            = code("not_utf8", Advice)
	PluginMissing      = code("plugin_missing", Advice)
	PluginDiffers      = code("plugin_differs", Advice)
)

// Static inventories: those that --export writes, and those that --diff and --from read.
var (
	VariableLost   = code("variable_lost", Error)
	LeftOut        = code("left_out", Warning)
	OddLine        = code("odd_line", Warning)
	RuleGuessed    = code("rule_guessed", Warning)
	NotCarriedOver = code("not_carried_over", Warning)
)
