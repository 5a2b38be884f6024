package connect

import (
	"slices"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/shellwords"
)

// The hop is the ssh that logs in to the bastion, and forwards the connection to a host behind it.

// hopScript runs the hop. Its arguments are the target, the socket of the shared login or "none", the user's ssh
// arguments as one text, the bastion's address, and then the ssh command.
//
// A default sshd drops logins past ten at once. So until the socket is there, one hop logs in and notes its process id,
// and the others wait. The next one takes over if that process has ended, or has not logged in after three seconds.
// xargs splits the arguments as Ansible does, where the shell would also run commands in them.
const hopScript = `w=$1 s=$2 a=$3 d=$4;shift 4;` +
	`until [ "$s" = none ]||[ -S "$s" ];do ` +
	`read p <"$s.pid";[ "$p" = "$q" ]||n=0 q=$p;` +
	`if [ "$p" ]&&kill -0 $p&&[ $((n+=1)) -lt 30 ];then sleep 0.1;else echo $$ >"$s.pid";break;fi;` +
	`done 2>/dev/null;` +
	`set -f;IFS=$(printf "\2");[ -z "$a" ]||a=$(printf %s "$a"|xargs printf "%s\2");` +
	`exec "$@" $a -o ServerAliveInterval=15 -W "$w" -- "$d"`

// hop has the settings of the hop, each as a template.
type hop struct {
	user, port, keyFile string
	// args are the bastion's ssh_args, common and extra arguments.
	args []string
	// ownArgs are those under `bastion`.
	ownArgs []string
	// hostvars is an expression for the variables that Ansible has for the bastion, or "".
	hostvars string
	hostKey  *HostKey
	// persistence is how long the shared login stays open, or "" if each host logs in on its own.
	persistence string
	// mayHaveRoute is set if the bastion itself is meant to be reached through a proxy.
	mayHaveRoute bool
}

// template returns the ProxyCommand option of a jump. It reads _dir and _args, which are those of the host behind it.
func (h hop) template(jump *Jump) string {
	var j jinja
	if h.hostvars != "" {
		j.code("{%% set _gate = %s %%}", h.hostvars)
	}
	j.set("_user", h.user)
	j.set("_port", h.port)
	j.set("_key", h.keyFile)
	j.set("_more", strings.Join(h.args, " "))
	j.set("_ssh", h.command(jump.Address))
	j.code("{%% set _login = 'none' %%}")
	if h.persistence != "" {
		j.code("{%% if _dir and _more is not search('(?i)ControlMaster.no|ControlPath.none') %%}")
		j.code("{%% set _login = _dir ~ '/' ~ (('%s' ~ _ssh ~ _more) | hash('sha256'))[:%d] %%}", jump.id, digestLength)
		j.code("{%% set _ssh %%}{{ _ssh }} -S {{ _login | quote }}")
		j.words("-o", "ControlMaster=auto", "-o", "ControlPersist="+h.persistence)
		j.code("{%% endset %%}{%% endif %%}")
	}
	j.code("{%% set _hop %%}ProxyCommand=/bin/sh -c")
	j.text(" '" + strings.ReplaceAll(hopScript, "%", "%%") + "' hop '[%h]:%p' ")
	j.code("{{ (_login | quote ~ ' ' ~ _more | trim | quote ~ _ssh) | replace('%%', '%%%%') }}{%% endset %%}")
	j.code(" -o {{ _hop | quote }}")
	return j.String()
}

// command returns the bastion's address and the start of the ssh command, quoted for a shell.
func (h hop) command(address string) string {
	var j jinja
	j.words(address, "ssh")
	j.code("{%% if _port %%} -p {{ _port | quote }}{%% endif %%}{%% if _user %%} -l {{ _user | quote }}{%% endif %%}")
	j.code("{%% if _key %%} -o IdentityFile=" +
		"{{ _key | expanduser | replace('%%', '%%%%') | to_json(ensure_ascii=False) | quote }}{%% endif %%}")
	j.hostKey(h.hostKey, "_more")
	j.words(h.ownArgs...)
	if !h.mayHaveRoute {
		// A route that the host behind the bastion has too is a leftover, here from a file that only Ansible reads.
		const route = "regex_search('(?i)Proxy(Command|Jump).*')"
		j.code("{%% if _more | %[1]s and _more | trim | %[1]s == _args | trim | %[1]s %%}", route)
		j.code(" -o ProxyCommand=none{%% endif %%}")
	}
	return j.String()
}

// hopSettings makes templates of a bastion's settings.
type hopSettings struct {
	// isHost is set if Ansible has the bastion in hostvars. For any other, _gate has the variables of `all`.
	isHost, hasHostvars bool
	// isForExport is set if the template is for a later run, whose flags are not known yet.
	isForExport bool
}

// configOptions has the names that Ansible's ssh plugin has for two settings.
var configOptions = map[string]string{ansible.User.Name: "remote_user", ansible.PrivateKeyFile.Name: "private_key_file"}

// templateFor has Ansible look a setting up among the bastion's variables, which it also takes from vaults, other
// inventories and --extra-vars. What is known here counts if Ansible finds none.
func (h hopSettings) templateFor(s Setting, kind ansible.Setting) string {
	isShared := s.Written.Name == "" || s.layer.Scope == ansible.EveryHost
	// The template itself is filled in for the host behind the bastion, but it alone sees the variables of the play.
	needsPlay := s.IsUnknown && !s.Written.IsVault() && !s.differsByHost && (isShared || !s.IsInFile())
	isTemplate := s.Written.IsTemplate() && !s.Written.IsVault()
	switch {
	case needsPlay || isTemplate && !h.isHost && !s.differsByHost:
		return s.Written.Text()
	case !h.hasHostvars || !h.isHost && !isShared:
		return asText(s.Text)
	}
	var choices []string
	for _, name := range kind.Variables {
		choices = append(choices, "_gate."+name+" | d('')")
	}
	if option := configOptions[kind.Name]; h.isForExport && option != "" {
		// The look-up knows the ansible.cfg and the --private-key of the run. But it would give the host's own value.
		const host = "hostvars[inventory_hostname]."
		choices = append(choices, "("+host+kind.Variables[0]+" is undefined and "+host+kind.Variables[1]+
			" is undefined and lookup('config', '"+option+"', plugin_type='connection', plugin_name='ssh'))")
	}
	if s.Text != "" {
		choices = append(choices, jinjaString(fromHome(s.Text)))
	}
	return "{{ " + strings.Join(choices, " or ") + " or '' }}"
}

// argsFor is templateFor for ssh arguments.
func (h hopSettings) argsFor(s Setting, kind ansible.Setting) string {
	// xargs reads a backslash between quotes unlike Ansible, and Ansible's own value still has a leftover route.
	if s.hasLostRoute || strings.Contains(s.Text, `\`) {
		return asText(shellwords.Join(s.words()))
	}
	return h.templateFor(s, kind)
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
