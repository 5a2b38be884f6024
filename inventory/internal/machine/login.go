package machine

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"go.yaml.in/yaml/v3"

	"tf-inventory/internal/yamldoc"
)

// loginCache finds the login that a text suggests. A fleet repeats one cloud-config, so each is parsed once.
type loginCache struct {
	byUsersBlock sync.Map
	// last spares even the unquoting while neighbours have the same text.
	last atomic.Pointer[foundLogin]
}

type foundLogin struct{ raw, login string }

// findIn is find for a JSON string, or a list of them.
func (c *loginCache) findIn(raw string) (login string) {
	if last := c.last.Load(); last != nil && last.raw == raw {
		return last.login
	}
	eachText(raw, func(text string) { login = cmp.Or(login, c.find(text)) })
	if login != "" {
		c.last.Store(&foundLogin{raw, login})
	}
	return login
}

// find takes cloud-config or `login:key` lines.
func (c *loginCache) find(text string) string {
	text = trimUserData(text)
	if !isCloudConfig(text) {
		return keyOwner(text)
	}
	block := topLevelEntry(text, "users")
	login, known := c.byUsersBlock.Load(block)
	if !known {
		login, _ = c.byUsersBlock.LoadOrStore(block, firstUser(block))
	}
	return login.(string)
}

// keyOwner returns the login of the first `login:key` line. Scripts and YAML can have lines of that form too.
func keyOwner(text string) string {
	if strings.HasPrefix(text, "#") {
		return ""
	}
	for line := range strings.Lines(text) {
		login, key, hasColon := strings.Cut(strings.TrimSpace(line), ":")
		isYAML := hasColon && login == "users" || strings.HasSuffix(login, "keys")
		if isYAML {
			return ""
		}
		if isLogin(login) && startsAsKey(strings.TrimSpace(key)) {
			return login
		}
	}
	return ""
}

// defaultUsers are the logins that cloud images come with.
var defaultUsers = strings.Fields(`ubuntu debian centos cloud-user almalinux rocky fedora opensuse altlinux astra
	freebsd`)

// defaultUser returns the login that an image comes with, or "" if that is not known. name is what the author of the
// machine took it to be, and distribution is the image's, if the state tells.
func defaultUser(distribution, name string) string {
	isOfAnother := distribution != "" && distributionIn(name) != "" && distributionIn(name) != distribution
	switch {
	case distribution == "ubuntu" || distribution == "debian":
		return distribution
	case slices.Contains(defaultUsers, name) && !isOfAnother:
		return name
	}
	return ""
}

func startsAsKey(text string) bool {
	return strings.HasPrefix(text, "ssh-") || strings.HasPrefix(text, "ecdsa-") || strings.HasPrefix(text, "sk-")
}

func plainLogin(text string) string {
	text = strings.TrimSpace(text)
	if isLogin(text) {
		return text
	}
	return ""
}

func isLogin(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_.@ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	return text != "" && len(text) <= 64 && text[0] != '-' && strings.Trim(text, allowed) == ""
}

// firstUser returns the first user that has a key, else the first one.
func firstUser(block string) string {
	root, err := yamldoc.Parse([]byte(block))
	if err != nil || root == nil || root.Kind != yaml.MappingNode {
		return ""
	}
	first := ""
	for _, user := range root.Content[1].Content {
		name, hasKey := "", false
		for i := 0; user.Kind == yaml.MappingNode && i < len(user.Content); i += 2 {
			switch user.Content[i].Value {
			case "name":
				name = plainLogin(user.Content[i+1].Value)
			case "ssh_authorized_keys", "ssh-authorized-keys":
				hasKey = true
			}
		}
		if name == "default" { // the image's own user, whose name the state does not have
			continue
		}
		if name != "" && hasKey {
			return name
		}
		first = cmp.Or(first, name)
	}
	return first
}
