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
	"tf-inventory/internal/shellwords"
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
	// proxyCommand is the ssh option that makes the jump.
	proxyCommand argsText
}

// Options returns the ssh arguments for the bastion, which go before its [Jump.Destination].
func (j *Jump) Options() []string {
	var options []string
	if j.Port != "" {
		options = append(options, "-p", j.Port)
	}
	if strings.Contains(j.KeyFile, "%") {
		// With -i, ssh checks the path as it is written and then expands tokens in it, so no spelling would work.
		options = append(options, "-o", `IdentityFile="`+escapeTokens(j.KeyFile)+`"`)
	} else if j.KeyFile != "" {
		options = append(options, "-i", j.KeyFile)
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

// newJump connects to the bastion as Ansible itself would, except where the config says otherwise.
func (all *Connections) newJump(bastion *inventory.Host, address string) (*Jump, error) {
	config := all.config.Bastion
	c := all.withoutRoute(bastion)
	c.HostKey = newHostKey(all.config.HostKeys, bastion, c)
	hop := hopSettings{all.settingsOf(bastion), all.inv.Host(bastion.Name) == bastion}
	port := ""
	if config.Port != 0 {
		port = strconv.Itoa(config.Port)
	}
	user := hop.valueOf(config.User, c.User, ansible.User)
	key := hop.valueOf(config.KeyFile, c.KeyFile, ansible.PrivateKeyFile)
	portValue := hop.valueOf(port, c.Port, ansible.Port)
	// Arguments that may be in a vault are not asked of Ansible, which would hand back those that are written here.
	c.CommonArgs.mayBeHidden, c.ExtraArgs.mayBeHidden = false, false
	common := hop.valueOf("", c.CommonArgs, ansible.SSHCommonArgs)
	extra := hop.valueOf("", c.ExtraArgs, ansible.SSHExtraArgs)

	own, err := shellwords.Split(config.SSHArgs, false)
	_, ownErr := shellwords.Split(common.text+" "+extra.text, false)
	if err := cmp.Or(err, ownErr); err != nil {
		return nil, fmt.Errorf("the ssh arguments of %s: %w", cmp.Or(bastion.Name, address), err)
	}
	leading := slices.Concat(own, c.leadingArgs())
	if c.HostKey != nil {
		leading = slices.Concat(c.leadingArgs(), own)
	}
	newJump := func(textOf func(hopValue) string) *Jump {
		args, _ := shellwords.Split(textOf(common)+" "+textOf(extra), false)
		return &Jump{
			Host: bastion.Name, Address: address, User: textOf(user), Port: textOf(portValue), KeyFile: textOf(key),
			Args: slices.Concat(leading, args),
		}
	}
	j := newJump(func(v hopValue) string { return v.text })
	if strings.ContainsFunc(j.User+j.Port+j.KeyFile+strings.Join(j.Args, ""), unicode.IsControl) {
		return nil, errors.New("its user, port, key file or ssh arguments hold a control character")
	}
	if config.KeyFile == "" {
		j.Login = all.LoginOf(bastion)
	}
	j.unknowns = slices.Concat(c.Unknowns, user.unknowns, key.unknowns)
	forAnsible := newJump(hopValue.literal)
	templates := hopTemplates{
		User: user.template, Port: portValue.template, KeyFile: key.template,
		Args: strings.TrimSpace(common.template + " " + extra.template),
	}
	j.proxyCommand = proxyCommand(forAnsible.Options(), templates, forAnsible.Destination())
	return j, nil
}
