package inventory

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/shellwords"
)

// route is a Jump with the ssh option that makes it.
type route struct {
	Jump
	option argText
}

// argText collects a value of ansible_ssh_common_args from literal text and the user's templates.
type argText struct {
	text                  string
	hasTemplate, hasBrace bool
}

func (a *argText) addLiteral(text string) {
	a.text, a.hasBrace = a.text+text, a.hasBrace || strings.ContainsAny(text, "{}")
}

// addTemplate adds the user's text as it is: Ansible fills it in before it splits the arguments.
func (a *argText) addTemplate(text string) {
	a.text, a.hasTemplate = a.text+text, true
}

// newRoute quotes each word three times over: for the shell that ssh starts, for ssh's % tokens,
// and for the double quotes in which Ansible finds the option.
func newRoute(host, address string, user, port, keyFile, args Var) (*route, error) {
	r := &route{Jump: Jump{Host: host, Address: address, User: literalText(user), Port: literalText(port), KeyFile: literalText(keyFile)}}
	var err error
	if r.Args, err = shellwords.Split(literalText(args), false); err != nil {
		return nil, fmt.Errorf("the %s of %s: %w", commonArgsVar, host, err)
	}
	if strings.ContainsFunc(r.User+r.Port+r.KeyFile+strings.Join(r.Args, ""), unicode.IsControl) {
		return nil, errors.New("its user, port, key file or ssh arguments hold a control character")
	}
	escape := strings.NewReplacer("%", "%%", `\`, `\\`, `"`, `\"`)
	words := func(list ...string) {
		for _, word := range list {
			r.option.addLiteral(" " + escape.Replace(shellwords.Quote(word)))
		}
	}
	r.option.addLiteral(`-o ProxyCommand="ssh -W '[%h]:%p'`)
	words(r.Options()...)
	for _, setting := range []struct {
		Var
		words string
	}{
		{port, `' -p ' ~ (_tf | quote)`},
		{user, `' -l ' ~ (_tf | quote)`},
		{keyFile, `' -o IdentityFile=' ~ (_tf | replace('%', '%%') | to_json(ensure_ascii=False) | quote)`},
		{args, `' ' ~ _tf`},
	} {
		if setting.isTemplate() && setting.Text() != "" {
			r.option.addTemplate(quotedByAnsible(setting.Text(), setting.words))
		}
	}
	words("--", r.Destination())
	r.option.addLiteral(`"`)
	return r, nil
}

// quotedByAnsible leaves the quoting of a template's value to Ansible, which alone knows it. words makes shell words
// of that value, _tf. The text steps out of the option's double quotes, as Ansible's versions read backslashes differently.
func quotedByAnsible(template, words string) string {
	return `"{% set _tf %}` + template + `{% endset %}{% if _tf %}{{ (` + words + `) | replace('%', '%%') | quote }}{% endif %}"`
}

// Options returns the ssh arguments for the bastion, which go before its [Jump.Destination].
func (j *Jump) Options() []string {
	var options []string
	if j.Port != "" {
		options = append(options, "-p", j.Port)
	}
	if strings.Contains(j.KeyFile, "%") { // -i checks the path as written and then expands tokens in it
		options = append(options, "-o", `IdentityFile="`+strings.NewReplacer("%", "%%", `\`, `\\`, `"`, `\"`).Replace(j.KeyFile)+`"`)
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

// commonArgs puts the route before a host's own arguments.
func (r *route) commonArgs(own Var) (Var, error) {
	args := r.option
	switch text := own.Text(); {
	case own.JSON != "" && !rawjson.IsString(own.JSON):
		return Var{}, fmt.Errorf("its %s is not a plain string, so the bastion cannot be added to it", commonArgsVar)
	case own.isTemplate():
		args.addTemplate(" " + text)
	case text != "":
		args.addLiteral(" " + text)
	}
	if args.hasTemplate && args.hasBrace {
		return Var{}, errors.New("its ssh settings mix a template with other text in braces, which Ansible would evaluate too\nset user, port and key_file under `bastion`")
	}
	return Var{Name: commonArgsVar, JSON: rawjson.Quote(args.text), Trusted: args.hasTemplate}, nil
}
