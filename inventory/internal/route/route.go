// Package route writes the ssh arguments that lead a connection through a bastion.
package route

import (
	"errors"
	"strings"

	"tf-inventory/internal/shellwords"
)

// Templates are the settings of the bastion that only Ansible can fill in. Each is the user's text, or "".
type Templates struct {
	User, Port, KeyFile, Args string
}

// Args is a value for ansible_ssh_common_args, put together from literal text and the user's templates.
type Args struct {
	Text string
	// HasTemplate says that Ansible must evaluate Text.
	HasTemplate bool
	hasBrace    bool
}

// AddLiteral appends text that Ansible must not evaluate.
func (a *Args) AddLiteral(text string) {
	a.Text += text
	a.hasBrace = a.hasBrace || strings.ContainsAny(text, "{}")
}

// AddTemplate appends the user's text as it is. Ansible fills it in before it splits the arguments.
func (a *Args) AddTemplate(text string) {
	a.Text += text
	a.HasTemplate = true
}

// Check fails if Ansible, in evaluating a template, could evaluate some of the literal text too.
func (a *Args) Check() error {
	if a.HasTemplate && a.hasBrace {
		return errors.New("its ssh settings mix a template with other text in braces, which Ansible would " +
			"evaluate too\nset user, port and key_file under `bastion`")
	}
	return nil
}

// ProxyCommand returns the option that runs ssh, with the given options and destination, as the proxy of a connection.
func ProxyCommand(options []string, templates Templates, destination string) Args {
	var args Args
	args.AddLiteral(`-o ProxyCommand="ssh -W '[%h]:%p'`)
	args.addWords(options...)
	args.addFilledIn(templates.Port, `' -p ' ~ (_tf | quote)`)
	args.addFilledIn(templates.User, `' -l ' ~ (_tf | quote)`)
	args.addFilledIn(templates.KeyFile,
		`' -o IdentityFile=' ~ (_tf | replace('%', '%%') | to_json(ensure_ascii=False) | quote)`)
	args.addFilledIn(templates.Args, `' ' ~ _tf`)
	args.addWords("--", destination)
	args.AddLiteral(`"`)
	return args
}

// FilledProxyCommand is ProxyCommand for settings that are all known, as two words for ssh.
func FilledProxyCommand(options []string, destination string) []string {
	words, _ := shellwords.Split(ProxyCommand(options, Templates{}, destination).Text, false)
	return words
}

// Escape makes text safe between double quotes in an option in which ssh expands % tokens.
func Escape(text string) string {
	return strings.NewReplacer("%", "%%", `\`, `\\`, `"`, `\"`).Replace(text)
}

// addWords quotes each word for the shell that ssh starts, and then for the option's own double quotes.
func (a *Args) addWords(words ...string) {
	for _, word := range words {
		a.AddLiteral(" " + Escape(shellwords.Quote(word)))
	}
}

// addFilledIn leaves the quoting of a template's value to Ansible, which alone knows that value.
// toWords is a Jinja expression that makes shell words of the value, which it sees as _tf.
// The text steps out of the option's double quotes, because Ansible's versions read backslashes differently.
func (a *Args) addFilledIn(template, toWords string) {
	if template == "" {
		return
	}
	a.AddTemplate(`"{% set _tf %}` + template + `{% endset %}`)
	a.AddTemplate(`{% if _tf %}{{ (` + toWords + `) | replace('%', '%%') | quote }}{% endif %}"`)
}
