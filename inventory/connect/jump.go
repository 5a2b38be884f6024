package connect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshargs"
	"tf-inventory/inventory"
)

// Jump is how ssh reaches a bastion. A setting that is unset, or that only Ansible can tell, is empty.
type Jump struct {
	// Host is the bastion's name in the inventory, or "" for one outside it.
	Host, Address       string
	User, Port, KeyFile string
	// Args are the bastion's ssh arguments, with those for its host key.
	Args []string
	// Login has the bastion's secrets. It is empty if the config names a key file for the bastion.
	Login Login

	unknowns finding.List
	vaults   []string
	// id stands for the bastion's machine and address.
	id string
	// template makes the ssh option for the jump in Ansible.
	template string
}

// Options returns the ssh arguments for the bastion, which go before its [Jump.Destination].
func (j *Jump) Options() []string {
	var options []string
	if j.Port != "" {
		options = append(options, "-p", j.Port)
	}
	if j.KeyFile != "" {
		options = append(options, "-o", `IdentityFile="`+escapeTokens(j.KeyFile)+`"`)
	}
	return append(options, j.Args...)
}

// Destination returns the bastion as ssh's last argument.
func (j *Jump) Destination() string {
	if j.User == "" {
		return j.Address
	}
	return j.User + "@" + j.Address
}

// String returns the destination with the port and the key, for people.
func (j *Jump) String() string {
	text := j.Destination()
	if j.Port != "" {
		text += " port " + j.Port
	}
	if j.KeyFile != "" {
		text += " key " + j.KeyFile
	}
	return text
}

// newJump connects to the bastion as Ansible itself would, except where the config says otherwise.
func (all *Connections) newJump(bastion *inventory.Host, address string) (*Jump, error) {
	config := all.config.Bastion
	c := all.withoutRoute(bastion)
	c.HostKey = newHostKey(all.config.HostKeys, bastion, c)
	all.markLeftovers(&c)
	c = c.withoutLeftovers()
	own, err := shellwords.Split(config.SSHArgs, false)
	_, ownErr := shellwords.Split(c.CommonArgs.Text+" "+c.ExtraArgs.Text, false)
	if err := cmp.Or(err, ownErr); err != nil {
		return nil, fmt.Errorf("the ssh arguments of %s: %w", cmp.Or(bastion.Name, address), err)
	}
	j := &Jump{
		Host: bastion.Name, Address: address, User: c.User.Text, Port: c.Port.Text, KeyFile: c.KeyFile.Text,
		Args: slices.Concat(c.keyOptions(), own, c.unsharedArgs(), c.laxOptions(), c.CommonArgs.words(),
			c.ExtraArgs.words()),
		unknowns: c.Unknowns, vaults: c.Vaults, id: digest(identity(bastion), address),
	}
	hop := all.hopOf(bastion, c, own)
	// ssh_args come before the options that Ansible makes of the user and the port.
	if user := strings.Trim(sshargs.First(c.SSHArgs.options(), "User"), `"`); user != "" && !c.SSHArgs.IsUnknown {
		j.User, hop.user = user, asText(user)
	}
	if port := sshargs.First(c.SSHArgs.options(), "Port"); port != "" && !c.SSHArgs.IsUnknown {
		j.Port, hop.port = port, asText(port)
	}
	port := ""
	if config.Port != 0 {
		port = strconv.Itoa(config.Port)
	}
	settings := all.settingsOf(bastion)
	j.configure(settings, config.User, &j.User, &hop.user)
	j.configure(settings, port, &j.Port, &hop.port)
	j.configure(settings, config.KeyFile, &j.KeyFile, &hop.keyFile)
	if strings.ContainsFunc(j.Address+j.User+j.Port+j.KeyFile+strings.Join(j.Args, ""), unicode.IsControl) {
		return nil, errors.New("its user, port, key file or ssh arguments hold a control character")
	}
	if config.KeyFile == "" {
		j.Login = all.LoginOf(bastion)
	}
	j.template = hop.template(j)
	return j, nil
}

// configure lets a value under `bastion`, unless it is "", replace one of the jump and the hop's template for it.
func (j *Jump) configure(bastion settings, configured string, text, hopTemplate *string) {
	if configured == "" {
		return
	}
	v := ansible.Variable{JSON: rawjson.Quote(configured), Trusted: true}
	filler := &template{settings: bastion}
	*text, *hopTemplate = rawjson.Text(filler.fill(v)), asText(fromHome(configured))
	if v.IsTemplate() {
		*hopTemplate = configured
	}
	if filler.isUnknown {
		*text = ""
		j.unknowns.AddOnce(onlyAnsibleKnows("only Ansible can fill in a template under `bastion`"))
	}
}

// hopOf returns the hop that has the bastion's own settings.
func (all *Connections) hopOf(bastion *inventory.Host, c Connection, ownArgs []string) hop {
	h := hop{ownArgs: ownArgs, hostKey: c.HostKey}
	isHost := all.hostsByName()[bastion.Name] == bastion
	if isHost {
		h.hostvars = "hostvars[" + jinjaString(bastion.Name) + "]"
	} else if all.hasImplicitLocalhost() {
		h.hostvars = "hostvars.localhost"
	}
	s := hopSettings{isHost: isHost, hasHostvars: h.hostvars != "", isForExport: all.config.IsForExport}
	h.user = s.templateFor(c.User, ansible.User)
	h.port = s.templateFor(c.Port, ansible.Port)
	h.keyFile = s.templateFor(c.KeyFile, ansible.PrivateKeyFile)

	// The bastion's ansible_ssh_args in hostvars may be the ones that are written here.
	sshArgs := asText(shellwords.Join(c.unsharedArgs()))
	if c.SSHArgs.IsUnknown && !c.SSHArgs.Written.IsVault() {
		sshArgs = c.SSHArgs.Written.Text()
	} else if (c.SSHArgs.Written.Name == "" || c.SSHArgs.IsUnknown) && all.hasImplicitLocalhost() {
		sshArgs = "{{ hostvars.localhost.ansible_ssh_args | d(" + jinjaString(shellwords.Join(c.unsharedArgs())) + ") or '' }}"
	}
	common := s.argsFor(c.CommonArgs, ansible.SSHCommonArgs)
	if all.carrierFor(c).name != usualCarrier {
		common = c.CommonArgs.asTemplate()
	}
	h.args = []string{sshArgs, strings.Join(c.laxOptions(), " "), common, s.argsFor(c.ExtraArgs, ansible.SSHExtraArgs)}
	h.mayHaveRoute = slices.ContainsFunc(c.argSettings(), Setting.hasRoute)
	if options, _ := sshargs.Parse(ownArgs); !slices.ContainsFunc(options, isAboutSharing) {
		h.persistence = c.persistence()
	}
	return h
}
