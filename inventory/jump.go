package inventory

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/shellwords"
	"tf-inventory/inventory/internal/route"
)

// Jump is how ssh reaches a bastion. A setting that is unset, or is a template that only Ansible can fill, is empty.
type Jump struct {
	// Host is the bastion's name in the inventory, or "" for one outside it.
	Host, Address       string
	User, Port, KeyFile string
	// Args are the bastion's own ssh arguments.
	Args []string

	// proxyCommand is the ssh option that makes the jump.
	proxyCommand route.Args
}

// Options returns the ssh arguments for the bastion, which go before its [Jump.Destination].
func (j *Jump) Options() []string {
	var options []string
	if j.Port != "" {
		options = append(options, "-p", j.Port)
	}
	if strings.Contains(j.KeyFile, "%") {
		// With -i, ssh checks the path as it is written and then expands tokens in it, so no spelling would work.
		options = append(options, "-o", `IdentityFile="`+route.Escape(j.KeyFile)+`"`)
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
func newJump(inv *Inventory, config *Bastion, bastion *Host, address string) (*Jump, error) {
	c := inv.Connection(bastion)
	override := func(setting *Var, configured string) {
		if configured != "" {
			*setting = Var{JSON: rawjson.Quote(configured), Trusted: true, Origin: config.Origin}
		}
	}
	override(&c.User, config.User)
	override(&c.KeyFile, config.KeyFile)
	if config.Port != 0 {
		override(&c.Port, strconv.Itoa(config.Port))
	}

	args, err := shellwords.Split(config.SSHArgs+" "+literalText(c.CommonArgs), false)
	if err != nil {
		return nil, fmt.Errorf("the %s of %s: %w", commonArgsVar, bastion.Name, err)
	}
	j := &Jump{
		Host: bastion.Name, Address: address,
		User: literalText(c.User), Port: literalText(c.Port), KeyFile: literalText(c.KeyFile), Args: args,
	}
	if strings.ContainsFunc(j.User+j.Port+j.KeyFile+strings.Join(j.Args, ""), unicode.IsControl) {
		return nil, errors.New("its user, port, key file or ssh arguments hold a control character")
	}
	templates := route.Templates{
		User: templateText(c.User), Port: templateText(c.Port),
		KeyFile: templateText(c.KeyFile), Args: templateText(c.CommonArgs),
	}
	j.proxyCommand = route.ProxyCommand(j.Options(), templates, j.Destination())
	return j, nil
}

// commonArgs returns the variable that puts the jump before a host's own ssh arguments.
func (j *Jump) commonArgs(own Var) (Var, error) {
	args := j.proxyCommand
	switch {
	case own.JSON != "" && !rawjson.IsString(own.JSON):
		return Var{}, fmt.Errorf("its %s is not a plain string, so the bastion cannot be added to it", commonArgsVar)
	case own.isTemplate():
		args.AddTemplate(" " + own.Text())
	case own.Text() != "":
		args.AddLiteral(" " + own.Text())
	}
	if err := args.Check(); err != nil {
		return Var{}, err
	}
	return Var{Name: commonArgsVar, JSON: rawjson.Quote(args.Text), Trusted: args.HasTemplate, Origin: "bastion"}, nil
}
