package connect

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/sshargs"
	"tf-inventory/inventory"
)

// A route travels in ansible_ssh_args. Projects seldom set that variable, and it comes first on ssh's command line,
// where the first value of an option counts. The user's own ssh_args follow in the same variable.

// argsMark starts each value that is written here. People put a space after -o.
const argsMark = "-oControlPath="

// filledMark matches such a value once Ansible has filled it in, and no ControlPath of the user's.
const filledMark = argsMark + "(none -o|.*/[0-9a-f]{10}-%p-%r)"

const (
	usualCarrier   = "ansible_ssh_args"
	controlPathVar = "ansible_control_path"
)

// CarriesRoute reports whether a variable is one that was written here, as in an export.
func CarriesRoute(v ansible.Variable) bool {
	return strings.HasPrefix(v.Text(), argsMark) || v.Name == controlPathVar && strings.HasSuffix(v.Text(), "-%%p-%%r")
}

// carrier is the variable that carries a route, with the user's own value for it.
type carrier struct {
	name string
	own  Setting
}

func routeVariable(name, template string) ansible.Variable {
	quoted := rawjson.AppendString(make([]byte, 0, len(template)*9/8), template)
	return ansible.Variable{Name: name, JSON: string(quoted), Trusted: true, Origin: "the route"}
}

// varsFor writes a host's route as variables for Ansible.
func (all *Connections) varsFor(h *inventory.Host, c Connection) []ansible.Variable {
	carrier := all.carrierFor(c)
	isUsual := carrier.name == usualCarrier
	if c.Jump == nil && c.HostKey == nil && c.proxy == "" {
		// The route is the user's own, and only the socket needs a name.
		if isUsual && c.SSHArgs.canBeExtended() && !all.files().roles().inVars {
			return []ansible.Variable{routeVariable(carrier.name, all.argsTemplate(c, carrier))}
		}
		return []ansible.Variable{all.controlPathFor(c)}
	}
	vars := []ansible.Variable{
		routeVariable(carrier.name, all.argsTemplate(c, carrier)),
		routeVariable(controlPathVar, guard(c, carrier.name)),
	}
	if c.HostKey != nil && !isUsual {
		// With host_key_checking off, Ansible puts StrictHostKeyChecking=no before the common arguments.
		checking := ansible.Variable{Name: ansible.HostKeyChecking.Variables[0], JSON: "true", Origin: "host_keys"}
		vars = append(vars, checking)
	}
	all.warnOfConflicts(h, c, carrier)
	return vars
}

// guard fails a task whose route has been undone by a play, a role or a file that cannot be read here. Ansible fills
// in ansible_control_path before each connection, and has no other use for it once the arguments have a ControlPath.
func guard(c Connection, carrier string) string {
	// The config look-up gives the template unfilled, which spares Ansible compiling it again. The variable is filled
	// in only if it is not that template, since the user's value may include the inventory's.
	option := strings.TrimPrefix(carrier, "ansible_")
	unfilled := "lookup('config', '" + option + "', plugin_type='connection', plugin_name='ssh')"
	holds := "('" + argsMark + "{#' in " + unfilled +
		" or (lookup('vars', '" + carrier + "') ~ '') is search('" + filledMark + "'))"
	culprit := carrier
	if carrier != usualCarrier && !c.isParamiko() {
		undoing := c.routeKeywords()
		if c.HostKey != nil {
			undoing = append(undoing, "UserKnownHostsFile[^a-z]+(dev/null|none)")
		}
		holds += " and ansible_ssh_args | d | string is not search('(?i)" + strings.Join(undoing, "|") + "')"
		culprit = usualCarrier + " or " + carrier
	}
	return "{{ '' if " + holds + " else undef(hint='" + culprit + " is set where it undoes the bastion or the " +
		"host key of tf-inventory; move those arguments to ansible_ssh_extra_args or to group_vars') }}"
}

// routeKeywords are the options of ssh for which the route must give the first value.
func (c Connection) routeKeywords() []string {
	keywords := []string{"ControlPath"}
	if c.Jump != nil || c.proxy != "" {
		keywords = append(keywords, "ProxyCommand", "ProxyJump")
	}
	if c.HostKey != nil {
		keywords = append(keywords, "StrictHostKeyChecking", "HostKeyAlias")
	}
	return keywords
}

// carrierFor takes ansible_ssh_common_args where ansible_ssh_args would not reach ssh, or cannot be copied.
func (all *Connections) carrierFor(c Connection) carrier {
	roles := all.files().roles()
	isTaken := !c.SSHArgs.canBeExtended() || roles.inVars && !roles.useCommonArgs && !c.CommonArgs.mayBeInHostVars()
	if isTaken && !c.needsFirstPlace() && c.CommonArgs.canBeExtended() || c.isParamiko() {
		return carrier{ansible.SSHCommonArgs.Variables[0], c.CommonArgs}
	}
	return carrier{usualCarrier, c.SSHArgs}
}

// canBeExtended reports whether a host variable of the inventory can replace the setting and keep its content.
func (s Setting) canBeExtended() bool {
	return !s.isInHostVars() && (!s.Written.IsVault() || s.layer.Scope == ansible.EveryHost)
}

// mayBeInHostVars reports whether a file in host_vars/ that cannot be read here may outrank the setting.
func (s Setting) mayBeInHostVars() bool {
	mayHide := func(l ansible.Layer) bool { return l.Scope == ansible.OneHost && len(l.Unread) > 0 }
	return slices.ContainsFunc(s.stronger, mayHide)
}

// needsFirstPlace reports whether the user's settings would undo a route that travels in the common arguments.
func (c Connection) needsFirstPlace() bool {
	staysOff := c.KeyChecking.isInHostVars() && c.KeyChecking.Written.Name == ansible.HostKeyChecking.Variables[0] &&
		!c.checksKeys()
	undoesKey := staysOff || c.SSHArgs.Sets("UserKnownHostsFile") && c.forgetsKeys()
	return c.HostKey != nil && undoesKey || c.SSHArgs.Sets(c.routeKeywords()...)
}

func (all *Connections) warnOfConflicts(h *inventory.Host, c Connection, carrier carrier) {
	warn := func(origin, fault, remedy string) {
		all.Findings.AddOnce(finding.New(finding.RouteOverridden, origin, fault, remedy).At(origin))
	}
	if !carrier.own.canBeExtended() {
		warn(carrier.own.Origin, "it leaves no place for the bastion and the host key of "+h.Name,
			"move "+carrier.name+" to group_vars/, and do not encrypt it")
	}
	if c.HostKey != nil && c.isParamiko() {
		warn(c.Plugin.Origin, "host_keys does not work with paramiko", "use the connection ssh")
	}
}

// argsTemplate returns the value of the variable that carries a route.
func (all *Connections) argsTemplate(c Connection, carrier carrier) string {
	var j jinja
	j.Grow(4096)
	dir := all.files().socketDir
	// Unfilled, the template must lead `ssh -O stop` to the socket. ssh then sees what is a comment to Jinja, and takes
	// the rest for a command that it never runs.
	j.WriteString(argsMark + "{#")
	if unfilled := unfilledOptions(dir, c); isPlainText(unfilled) {
		j.WriteString(unfilled)
	}
	j.WriteString(` -o "ProxyCommand=#}`)

	j.code(setQuotes)
	all.setOwn(&j, carrier)
	others := []string{"ansible_ssh_args", "ansible_ssh_common_args", "ansible_ssh_extra_args"}
	for i, name := range others {
		others[i] = orElse(name, "''")
		if name == carrier.name {
			others[i] = "_own"
		}
	}
	j.code("{% set _args = ", strings.Join(others, " ~ ' ' ~ "), " %}")
	j.controlPath(dir, c.routeID)
	j.hostKey(c.HostKey, "_args")
	if c.Jump != nil && !c.isParamiko() {
		j.WriteString(c.Jump.template)
	} else {
		j.words(c.routeOptions()...)
	}
	j.WriteString(` {{ _own }}{#"#}`)
	return j.String()
}

// unfilledOptions name the socket, and the ssh config that may have the port and the user in its name.
func unfilledOptions(dir string, c Connection) string {
	if rest, isInHome := strings.CutPrefix(fromHome(dir), "~/"); isInHome {
		dir = "${HOME}/" + rest // The home's own name may have a quote.
	}
	options := " -S '" + dir + "/" + c.SocketName() + "'"
	for _, option := range c.SSHArgs.options() {
		if option.Flag == 'F' {
			options += " -F '" + option.Value + "'"
		}
	}
	return options
}

func isPlainText(options string) bool {
	return !strings.Contains(options, "#") && strings.Count(options, "'")%2 == 0
}

// setOwn sets _own to the value that the carrier would have without the route, and _all to the variables of `all`.
func (all *Connections) setOwn(j *jinja, carrier carrier) {
	own := carrier.own
	if own.hasJumpFlag() {
		own = own.withoutRoute()
	}
	value := j.valueOf("_own", own)
	if own.Written.Name == "" && carrier.name == usualCarrier {
		value = j.roleDefault(all.files().roles().defaults, value)
	}
	// Ansible's implicit localhost has the variables of `all`, from vaults and other inventories too.
	isShared := own.Written.Name == "" ||
		own.layer.Scope == ansible.EveryHost && !own.hasTemplate() && !own.hasLostRoute
	asksLocalhost := isShared && all.hasImplicitLocalhost()
	if all.hasImplicitLocalhost() {
		j.code("{% set _all = hostvars.localhost %}")
	} else {
		j.code("{% set _all = dict() %}")
	}
	if asksLocalhost {
		value = orElse("_all."+carrier.name, value) + " or ''"
	}
	j.code("{% set _own = ", value, " %}")
	for _, layer := range own.stronger {
		for _, file := range layer.Unread {
			isCovered := layer.Scope == ansible.OneHost || layer.Scope == ansible.EveryHost && asksLocalhost
			if path, _ := filepath.Abs(file.Path); errors.Is(file.Err, ansible.ErrVault) && !isCovered {
				j.code("{% set _vault = lookup('file', ", jinjaString(path), ", errors='ignore') or '' %}",
					"{% if '", carrier.name, "' in _vault %}",
					"{% set _own = (_vault | from_yaml).", carrier.name, " | d(_own) %}{% endif %}")
			}
		}
	}
}

// hasImplicitLocalhost is false if a host of the inventory takes the place of Ansible's implicit localhost.
func (all *Connections) hasImplicitLocalhost() bool {
	isHost := func(name string) bool { return all.hostsByName()[name] != nil }
	return !slices.ContainsFunc([]string{"localhost", "127.0.0.1", "::1"}, isHost)
}

// hasJumpFlag reports whether the arguments have -J, which ssh refuses after a ProxyCommand.
func (s Setting) hasJumpFlag() bool {
	return s.isLeftover && slices.ContainsFunc(s.options(), func(o sshargs.Option) bool { return o.Flag == 'J' })
}
