package wait

import (
	"errors"
	"slices"

	"golang.org/x/crypto/ssh"

	"tf-inventory/internal/userfile"
	"tf-inventory/inventory/connect"
)

// secrets says what Ansible has for logging in that the wait lacks.
type secrets struct {
	hasPassword bool
	// hasUnknownSetting is set if a setting of the login is encrypted, or a template that only Ansible can fill in.
	hasUnknownSetting bool
	// hasUnreadFile is set if a vault file may hold anything. Most hold nothing about ssh.
	hasUnreadFile   bool
	namesUserAndKey bool
	keyFile         string
}

func secretsOf(c connect.Connection, login connect.Login) secrets {
	isUnknown := func(s connect.Setting) bool { return s.IsUnknown }
	settings := append(c.UnknownSettings(), login.PrivateKey, login.Passphrase)
	return secrets{
		hasPassword:       login.HasPassword,
		hasUnknownSetting: slices.ContainsFunc(settings, isUnknown),
		hasUnreadFile:     login.MayBeHidden,
		namesUserAndKey:   c.User.IsSet() && (c.KeyFile.IsSet() || login.PrivateKey.IsSet()),
		keyFile:           c.KeyFile.Text,
	}
}

// explain says why Ansible may get in where ssh was refused, and whether that is sure. The reason is "" if Ansible
// would be refused too.
func (s secrets) explain(serverTakesPassword bool) (reason string, isSure bool) {
	switch {
	case s.hasUnknownSetting:
		return "its user, key or ssh arguments are in a vault or a template", true
	case s.hasPassword && (serverTakesPassword || !s.namesUserAndKey):
		return "it has a password", serverTakesPassword
	case s.hasUnreadFile && (serverTakesPassword || !s.namesUserAndKey):
		return "the login is refused, and its password, user or key may be in a vault", false
	case hasPassphrase(s.keyFile):
		return "the login is refused, and its key has a passphrase", false
	}
	return "", false
}

func hasPassphrase(keyFile string) bool {
	text, _ := userfile.ReadAtMost(userfile.ExpandHome(keyFile), 1<<20)
	_, err := ssh.ParseRawPrivateKey(text)
	_, isLocked := errors.AsType[*ssh.PassphraseMissingError](err)
	return isLocked
}
