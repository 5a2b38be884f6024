package connect

import (
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshargs"
	"tf-inventory/inventory"
)

// The hop is the ssh that logs in to the bastion, and forwards the connection to a host behind it.

// hopScript runs the hop. It gets the target, the bastion's address, the socket of the shared login or "none", the
// user, the port, the key file, the bastion's ssh arguments as four texts, and then further options.
const hopScript = `w=$1 d=$2 s=$3 u=$4 p=$5 k=$6;shift 6;a="$1 $2 $3 $4";shift 4;` +
	`[ "$u" ]&&set -- -l "$u" "$@";[ "$p" ]&&set -- -p "$p" "$@";` +
	// Ansible takes ~ from HOME, and ssh from the user database. The loop does what escapeTokens does.
	`case $k in \~/*)k=${HOME-\~}${k#?};;esac;` +
	`i=;while [ "$k" ];do c=${k%"${k#?}"} k=${k#?};case $c in %)c=%%;;\"|\\)c=\\$c;;esac;i=$i$c;done;` +
	`[ "$i" ]&&set -- -o "IdentityFile=\"$i\"" "$@";` +
	// A default sshd drops logins past ten at once. So until the socket is there, one hop logs in and notes its process
	// id, and the others wait. The next takes over if that process has ended, or has not logged in in three seconds.
	`[ "$s" = none ]||set -- -S "$s" -o ControlMaster=auto "$@";` +
	`until [ "$s" = none ];do p=;read p <"$s.pid";[ "$p" = "$q" ]||n=0 q=$p;` +
	`if [ "$p" ]&&kill -0 $p;then [ -S "$s" ]&&break;[ $((n+=1)) -lt 30 ]&&sleep 0.1&&continue;` +
	// A socket whose noted hop has ended may be that of a killed run. Every hop that trusted it would log in.
	`elif [ -S "$s" ];then ssh -F /dev/null -S "$s" -O check x||{ rm -f "$s"&&continue;};fi;` +
	`echo $$ >"$s.pid";break;done 2>/dev/null;` +
	// xargs takes quotes off as Ansible does. The shell would also run commands that it found in the arguments.
	`set -f;case $a in *[![:alnum:][:blank:]=/.,:@_-]*)` +
	`IFS=$(printf "\2");a=$(printf %s "$a"|xargs printf "%s\2");;esac;` +
	`exec ssh "$@" $a -o ServerAliveInterval=15 -W "$w" -- "$d"`

// choices are expressions for one setting. The first counts that is defined and not empty.
type choices []string

// hop is the template for a jump's ProxyCommand. It reads _all, _dir, _args and _quotes, which the template of the host
// behind the bastion has set.
type hop struct {
	jinja
	// isHost is set if gate has the bastion's variables. Otherwise it has those of `all`, or none.
	isHost bool
	// gate is the name of a Jinja variable.
	gate string
	// isForExport is set if the template is for a later run, whose flags are not known yet.
	isForExport bool

	user, port, keyFile choices
	// args are the bastion's ssh_args, the option for host_key_checking, and its common and its extra arguments.
	args [4]choices
}

// newHop begins a hop that has the bastion's own settings.
func (all *Connections) newHop(bastion *inventory.Host, c Connection) *hop {
	h := &hop{isHost: all.hostsByName()[bastion.Name] == bastion, gate: "_all", isForExport: all.config.IsForExport}
	if h.isHost {
		h.gate = "_gate"
		h.code("{% set _gate = hostvars[", jinjaString(bastion.Name), "] %}")
	}
	h.user = h.lookUp("_user", c.User, ansible.User)
	h.port = h.lookUp("_port", c.Port, ansible.Port)
	h.keyFile = h.lookUp("_key", c.KeyFile, ansible.PrivateKeyFile)

	// In hostvars, the bastion has the variable that carries its own route.
	first := plain(shellwords.Join(c.unsharedArgs()))
	if c.SSHArgs.IsUnknown && c.SSHArgs.hasTemplate() {
		first = choices{h.valueOf("_first", c.SSHArgs)}
	} else if c.SSHArgs.Written.Name == "" || c.SSHArgs.IsUnknown {
		first = append(choices{"_all.ansible_ssh_args"}, first...)
	}
	var common choices
	if all.carrierFor(c).name == usualCarrier {
		common = h.lookUpArgs("_common", c.CommonArgs, ansible.SSHCommonArgs)
	} else {
		common = choices{h.valueOf("_common", c.CommonArgs)}
	}
	extra := h.lookUpArgs("_extra", c.ExtraArgs, ansible.SSHExtraArgs)
	h.args = [4]choices{first, plain(shellwords.Join(c.laxOptions())), common, extra}
	return h
}

// plain returns the choices for a value that is known.
func plain(text string) choices {
	if text == "" {
		return nil
	}
	return choices{jinjaString(text)}
}

// configOptions has the names that Ansible's ssh plugin has for two settings.
var configOptions = map[string]string{ansible.User.Name: "remote_user", ansible.PrivateKeyFile.Name: "private_key_file"}

// lookUp returns choices that have Ansible find a setting among the bastion's variables, which it also takes from
// vaults, other inventories and --extra-vars. What is known here counts if Ansible finds none.
func (h *hop) lookUp(name string, s Setting, kind ansible.Setting) choices {
	isShared := s.Written.Name == "" || s.layer.Scope == ansible.EveryHost
	// The user's template is filled in for the host behind the bastion, but only there does it see the play.
	needsPlay := s.IsUnknown && (isShared || !s.IsInFile())
	switch {
	case s.hasTemplate() && !s.differsByHost && (needsPlay || !h.isHost):
		return choices{h.valueOf(name, s)}
	case !h.isHost && (!isShared || s.differsByHost):
		return plain(s.Text)
	}
	var found choices
	for _, variable := range kind.Variables {
		found = append(found, h.gate+"."+variable)
	}
	if option := configOptions[kind.Name]; h.isForExport && option != "" {
		// The look-up knows the ansible.cfg and the --private-key of the run. But it would give the host's own value.
		const host = "hostvars[inventory_hostname]."
		found = append(found, host+kind.Variables[0]+" is undefined and "+host+kind.Variables[1]+
			" is undefined and lookup('config', '"+option+"', plugin_type='connection', plugin_name='ssh')")
	}
	return append(found, plain(fromHome(s.Text))...)
}

// lookUpArgs is lookUp for ssh arguments.
func (h *hop) lookUpArgs(name string, s Setting, kind ansible.Setting) choices {
	// xargs reads a backslash between quotes unlike Ansible, and Ansible's own value still has a leftover route.
	if s.hasLostRoute || strings.Contains(s.Text, `\`) {
		return plain(shellwords.Join(s.words()))
	}
	return h.lookUp(name, s, kind)
}

// setLogin sets _login to the user, the port, the key file and the arguments, as words for hopScript.
func (h *hop) setLogin(c Connection) {
	var settings []string
	for _, setting := range append([]choices{h.user, h.port, h.keyFile}, h.args[:]...) {
		settings = append(settings, "["+strings.Join(setting, ", ")+"]")
	}
	h.code("{% set _login %}{% for _choices in [", strings.Join(settings, ", "), "] %} '",
		"{% for _value in _choices if _value is defined and _value %}{% if loop.first %}")
	if !slices.ContainsFunc(c.argSettings(), Setting.hasRoute) {
		// A route that the host behind the bastion has too is a leftover, in a file that only Ansible reads.
		const route = "_value.lower().replace('proxyjump', 'proxycommand').partition('proxycommand')[2].strip()"
		h.code("{% if _value is search('(?i)Proxy(Command|Jump)[ =]') and ", route, " in _args.lower() %}",
			"-o ProxyCommand=none {% endif %}")
	}
	h.valueInQuotes("(_value ~ '')")
	h.code("{% endif %}{% endfor %}'{% endfor %}{% endset %}")
}

// finish returns the template. c is the bastion's connection, and ownArgs are the ssh_args under `bastion`.
func (h *hop) finish(jump *Jump, c Connection, ownArgs []string) string {
	h.setLogin(c)
	h.code("{% set _hop %}")
	h.words(jump.Address)
	ownOptions, _ := sshargs.Parse(ownArgs)
	if persistence := c.persistence(); persistence != "" && !slices.ContainsFunc(ownOptions, isAboutSharing) {
		id := digest(slices.Concat([]string{jump.id}, c.keyOptions(), ownArgs)...)
		h.code(" {% if _dir and _login is not search('(?i)ControlMaster.no') %}'")
		h.valueInQuotes("_dir")
		h.code("/", writeShortName(id, "_login"), "'{% else %}none{% endif %}{{ _login }}")
		h.words("-o", "ControlPersist="+persistence)
	} else {
		h.code(" none{{ _login }}")
	}
	h.hostKey(c.HostKey, "_login")
	h.words(ownArgs...)
	h.code("{% endset %} -o '")
	h.textInQuotes("ProxyCommand=/bin/sh -c '" + strings.ReplaceAll(hopScript, "%", "%%") + "' hop '[%h]:%p'")
	h.valueInQuotes("_hop.replace('%', '%%')")
	h.code("'")
	return h.String()
}

// plainProxyCommand returns the option for a hop whose settings are all known, and that shares no login.
func (j *Jump) plainProxyCommand() []string {
	command := shellwords.Join(slices.Concat(j.Options(), []string{"--", j.Destination()}))
	return []string{"-o", "ProxyCommand=ssh -W '[%h]:%p' " + strings.ReplaceAll(command, "%", "%%")}
}

// escapeTokens makes text safe between double quotes in an option in which ssh expands % tokens.
func escapeTokens(text string) string {
	return strings.NewReplacer("%", "%%", `\`, `\\`, `"`, `\"`).Replace(text)
}
