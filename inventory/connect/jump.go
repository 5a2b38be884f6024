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
	"tf-inventory/internal/userfile"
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
		options = append(options, "-o", `IdentityFile="`+escapeTokens(userfile.ExpandHome(j.KeyFile))+`"`)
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
	// The arguments under `bastion` come first in the hop, and they too may say where and how its key is checked.
	ofHop := c
	ofHop.SSHArgs.Text = config.SSHArgs + " " + c.SSHArgs.Text
	c.HostKey = newHostKey(all.config.HostKeys, bastion, ofHop)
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
	hop := all.newHop(bastion, c)
	// ssh_args come before the options that Ansible makes of the user and the port.
	if user := strings.Trim(sshargs.First(c.SSHArgs.options(), "User"), `"`); user != "" && !c.SSHArgs.IsUnknown {
		j.User, hop.user = user, plain(user)
	}
	if port := sshargs.First(c.SSHArgs.options(), "Port"); port != "" && !c.SSHArgs.IsUnknown {
		j.Port, hop.port = port, plain(port)
	}
	all.configure(j, hop, bastion)
	if strings.ContainsFunc(j.Address+j.User+j.Port+j.KeyFile+strings.Join(j.Args, ""), unicode.IsControl) {
		return nil, errors.New("its user, port, key file or ssh arguments hold a control character")
	}
	j.template = hop.finish(j, c, own)
	return j, nil
}

// configure lets the values under `bastion` replace the bastion's own, in the jump and in its hop.
func (all *Connections) configure(j *Jump, hop *hop, bastion *inventory.Host) {
	config := all.config.Bastion
	valueOf := func(name, configured string) (text string, value choices) {
		written := ansible.Variable{JSON: rawjson.Quote(configured), Trusted: true}
		value = choices{hop.valueOf(name, Setting{Text: fromHome(configured), Written: written})}
		filler := &template{settings: all.settingsOf(bastion)}
		if text = rawjson.Text(filler.fill(written)); filler.isUnknown {
			j.unknowns.AddOnce(onlyAnsibleKnows("only Ansible can fill in a template under `bastion`"))
			return "", value
		}
		return text, value
	}
	if config.User != "" {
		j.User, hop.user = valueOf("_user", config.User)
	}
	if config.Port != 0 {
		j.Port, hop.port = valueOf("_port", strconv.Itoa(config.Port))
	}
	if config.KeyFile != "" {
		j.KeyFile, hop.keyFile = valueOf("_key", config.KeyFile)
	} else {
		j.Login = all.LoginOf(bastion)
	}
}
