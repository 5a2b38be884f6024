package connect

import (
	"errors"
	"strings"

	"tf-inventory/internal/shellwords"
)

// hopTemplates are the settings of the bastion that only Ansible can fill in. Each is the user's text, or "".
type hopTemplates struct {
	User, Port, KeyFile, Args string
}

// argsText is a value for ansible_ssh_common_args, put together from literal text and the user's templates.
type argsText struct {
	Text string
	// HasTemplate says that Ansible must evaluate Text.
	HasTemplate bool
	hasBrace    bool
}

// addLiteral appends text that Ansible must not evaluate.
func (a *argsText) addLiteral(text string) {
	a.Text += text
	a.hasBrace = a.hasBrace || strings.ContainsAny(text, "{}")
}

// addTemplate appends the user's text as it is. Ansible fills it in before it splits the arguments.
func (a *argsText) addTemplate(text string) {
	a.Text += text
	a.HasTemplate = true
}

// check fails if Ansible, in evaluating a template, could evaluate some of the literal text too.
func (a *argsText) check() error {
	if a.HasTemplate && a.hasBrace {
		return errors.New("its ssh settings mix a template with other text in braces, which Ansible would " +
			"evaluate too\nset user, port and key_file under `bastion`")
	}
	return nil
}

// proxyCommand returns the option that runs ssh, with the given options and destination, as the proxy of a connection.
func proxyCommand(options []string, templates hopTemplates, destination string) argsText {
	var args argsText
	args.addLiteral(`-o ProxyCommand="ssh -W '[%h]:%p'`)
	args.addWords(options...)
	args.addFilledIn(templates.Port, `' -p ' ~ (_tf | quote)`)
	args.addFilledIn(templates.User, `' -l ' ~ (_tf | quote)`)
	args.addFilledIn(templates.KeyFile,
		`' -o IdentityFile=' ~ (_tf | replace('%', '%%') | to_json(ensure_ascii=False) | quote)`)
	args.addFilledIn(templates.Args, `' ' ~ _tf`)
	args.addWords("--", destination)
	args.addLiteral(`"`)
	return args
}

// filledProxyCommand is proxyCommand for settings that are all known, as two words for ssh.
func filledProxyCommand(options []string, destination string) []string {
	words, _ := shellwords.Split(proxyCommand(options, hopTemplates{}, destination).Text, false)
	return words
}

// escapeTokens makes text safe between double quotes in an option in which ssh expands % tokens.
func escapeTokens(text string) string {
	return strings.NewReplacer("%", "%%", `\`, `\\`, `"`, `\"`).Replace(text)
}

// addWords quotes each word for the shell that ssh starts, and then for the option's own double quotes.
func (a *argsText) addWords(words ...string) {
	for _, word := range words {
		a.addLiteral(" " + escapeTokens(shellwords.Quote(word)))
	}
}

// addFilledIn leaves the quoting of a template's value to Ansible, which alone knows that value.
// toWords is a Jinja expression that makes shell words of the value, which it sees as _tf.
// The text steps out of the option's double quotes, because Ansible's versions read backslashes differently.
func (a *argsText) addFilledIn(template, toWords string) {
	if template == "" {
		return
	}
	a.addTemplate(`"{% set _tf %}` + template + `{% endset %}`)
	a.addTemplate(`{% if _tf %}{{ (` + toWords + `) | replace('%', '%%') | quote }}{% endif %}"`)
}
