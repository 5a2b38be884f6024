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
// user, the port, the key in double quotes, the bastion's ssh arguments as one text, and then further options.
const hopScript = `w=$1 d=$2 s=$3 u=$4 p=$5 k=$6 a=$7;shift 7;` +
	`[ "$u" ]&&set -- -l "$u" "$@";[ "$p" ]&&set -- -p "$p" "$@";` +
	`case $k in ???*)set -- -o "IdentityFile=$k" "$@";;esac;` +
	// A default sshd drops logins past ten at once. So until the socket is there, one hop logs in and notes its process
	// id, and the others wait. The next takes over if that process has ended, or has not logged in in three seconds.
	`[ "$s" = none ]||set -- -S "$s" -o ControlMaster=auto "$@";` +
	`until [ "$s" = none ]||[ -S "$s" ];do p=;read p <"$s.pid";[ "$p" = "$q" ]||n=0 q=$p;` +
	`if [ "$p" ]&&kill -0 $p&&[ $((n+=1)) -lt 30 ];then sleep 0.1;else echo $$ >"$s.pid";break;fi;done 2>/dev/null;` +
	// xargs takes quotes off as Ansible does. The shell would also run commands that it found in the arguments.
	`set -f;case $a in *[![:alnum:][:blank:]=/.,:@_-]*)` +
	`IFS=$(printf "\2");a=$(printf %s "$a"|xargs printf "%s\2");;esac;` +
	`exec ssh "$@" $a -o ServerAliveInterval=15 -W "$w" -- "$d"`

// hop is the template for a jump's ProxyCommand. It reads _all, _dir and _args, which the template of the host behind
// the bastion has set.
type hop struct {
	jinja
	// isHost is set if _gate has the bastion's variables. Otherwise it has those of `all`, or none.
	isHost bool
	// isForExport is set if the template is for a later run, whose flags are not known yet.
	isForExport bool
	// user, port and keyFile are expressions.
	user, port, keyFile string
}

// newHop begins a hop that has the bastion's own settings.
func (all *Connections) newHop(bastion *inventory.Host, c Connection) *hop {
	h := &hop{isHost: all.hostsByName()[bastion.Name] == bastion, isForExport: all.config.IsForExport}
	if h.isHost {
		h.code("{% set _gate = hostvars[", jinjaString(bastion.Name), "] %}")
	} else {
		h.code("{% set _gate = _all %}")
	}
	h.user = h.lookUp("_user", c.User, ansible.User)
	h.port = h.lookUp("_port", c.Port, ansible.Port)
	h.keyFile = h.lookUp("_key", c.KeyFile, ansible.PrivateKeyFile)

	// In hostvars, the bastion has the variable that carries its own route.
	args := []string{jinjaString(shellwords.Join(c.unsharedArgs()))}
	if c.SSHArgs.IsUnknown && c.SSHArgs.hasTemplate() {
		args[0] = h.valueOf("_first", c.SSHArgs)
	} else if c.SSHArgs.Written.Name == "" || c.SSHArgs.IsUnknown {
		args[0] = "_all.ansible_ssh_args | d(" + args[0] + ", true)"
	}
	if lax := c.laxOptions(); lax != nil {
		args = append(args, jinjaString(shellwords.Join(lax)))
	}
	if all.carrierFor(c).name == usualCarrier {
		args = append(args, h.lookUpArgs("_common", c.CommonArgs, ansible.SSHCommonArgs))
	} else {
		args = append(args, h.valueOf("_common", c.CommonArgs))
	}
	args = append(args, h.lookUpArgs("_extra", c.ExtraArgs, ansible.SSHExtraArgs))
	h.code("{% set _more = ", strings.Join(args, " ~ ' ' ~ "), " %}")
	return h
}

// configOptions has the names that Ansible's ssh plugin has for two settings.
var configOptions = map[string]string{ansible.User.Name: "remote_user", ansible.PrivateKeyFile.Name: "private_key_file"}

// lookUp returns an expression that has Ansible find a setting among the bastion's variables, which it also takes from
// vaults, other inventories and --extra-vars. What is known here counts if Ansible finds none.
func (h *hop) lookUp(name string, s Setting, kind ansible.Setting) string {
	isShared := s.Written.Name == "" || s.layer.Scope == ansible.EveryHost
	// The user's template is filled in for the host behind the bastion, but only there does it see the play.
	needsPlay := s.IsUnknown && (isShared || !s.IsInFile())
	switch {
	case s.hasTemplate() && !s.differsByHost && (needsPlay || !h.isHost):
		return h.valueOf(name, s)
	case !h.isHost && (!isShared || s.differsByHost):
		return jinjaString(s.Text)
	}
	var choices []string
	for _, variable := range kind.Variables {
		choices = append(choices, "_gate."+variable+" | d")
	}
	if option := configOptions[kind.Name]; h.isForExport && option != "" {
		// The look-up knows the ansible.cfg and the --private-key of the run. But it would give the host's own value.
		const host = "hostvars[inventory_hostname]."
		choices = append(choices, host+kind.Variables[0]+" is undefined and "+host+kind.Variables[1]+
			" is undefined and lookup('config', '"+option+"', plugin_type='connection', plugin_name='ssh')")
	}
	return "(" + strings.Join(choices, " or ") + " or " + jinjaString(fromHome(s.Text)) + ")"
}

// lookUpArgs is lookUp for ssh arguments.
func (h *hop) lookUpArgs(name string, s Setting, kind ansible.Setting) string {
	// xargs reads a backslash between quotes unlike Ansible, and Ansible's own value still has a leftover route.
	if s.hasLostRoute || strings.Contains(s.Text, `\`) {
		return jinjaString(shellwords.Join(s.words()))
	}
	return h.lookUp(name, s, kind)
}

// finish returns the template. c is the bastion's connection, and ownArgs are the ssh_args under `bastion`.
func (h *hop) finish(jump *Jump, c Connection, ownArgs []string) string {
	h.code("{% set _login = [", h.user, ", ", h.port, ", ", h.keyFile,
		" | string | expanduser | replace('%', '%%') | to_json(ensure_ascii=False), _more]",
		" | map('quote') | join(' ') %}")
	h.code("{% set _hop %}")
	h.words(jump.Address)
	ownOptions, _ := sshargs.Parse(ownArgs)
	if persistence := c.persistence(); persistence != "" && !slices.ContainsFunc(ownOptions, isAboutSharing) {
		id := digest(slices.Concat([]string{jump.id}, c.keyOptions(), ownArgs)...)
		h.code(" {{ (_dir ~ '/' ~ (('", id, "' ~ _login) | hash('sha256'))[:", digestSlice, "]) | quote",
			" if _dir and _more is not search('(?i)ControlMaster.no') else 'none' }} {{ _login }}")
		h.words("-o", "ControlPersist="+persistence)
	} else {
		h.code(" none {{ _login }}")
	}
	h.hostKey(c.HostKey, "_more")
	h.words(ownArgs...)
	if !slices.ContainsFunc(c.argSettings(), Setting.hasRoute) {
		// A route that the host behind the bastion has too is a leftover, in a file that only Ansible reads.
		h.code("{% set _route = _more | regex_search('(?i)Proxy(Command|Jump).*[^ ]') %}",
			"{% if _route and _route in _args %} -o ProxyCommand=none{% endif %}")
	}
	h.code("{% endset %}")
	h.option(func() {
		h.text("ProxyCommand=/bin/sh -c '" + strings.ReplaceAll(hopScript, "%", "%%") + "' hop '[%h]:%p'")
		h.code("{{ _hop | replace('%', '%%') }}")
	})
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
