package connect

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"slices"
	"strings"

	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshargs"
	"tf-inventory/inventory"
)

// HostKey says which key a host must show.
type HostKey struct {
	// Alias is the name under which known_hosts has the key. It is "" for a host with no id, whose key goes by address.
	Alias string
	// Known are the public keys that the state has, each as "TYPE BASE64".
	Known []string
	// IsStrict is set if a key that is not known is refused, and not learnt.
	IsStrict bool

	options []string
	// asksAddress is set if the last option is the command of addressKeysScript.
	asksAddress bool
}

// KeyAlias returns a name that stays with the host's machine for its life and never passes to another, or "".
func KeyAlias(h *inventory.Host) string {
	if h.Machine == nil {
		return ""
	}
	identity := h.Machine.KeyIdentity()
	if identity == "" {
		return ""
	}
	provider, _, _ := strings.Cut(identity, " ")
	digest := sha256.Sum256([]byte(identity))
	if strings.Trim(provider, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		provider = "machine"
	}
	return "tf-" + provider + "-" + hex.EncodeToString(digest[:10])
}

// KnownKeys returns the public host keys that are known for the host's machine, each as "TYPE BASE64".
func KnownKeys(h *inventory.Host) []string {
	if h.Machine == nil {
		return nil
	}
	return append(h.Machine.HostKeys(), h.Machine.ConsoleKeys...)
}

// addressKeysScript is a KnownHostsCommand. Under an alias, ssh no longer looks at the keys that known_hosts has for
// the address, so the script prints those as keys of the alias. It prints only the revoked ones if the server's key is
// among them, since ssh then learns that key under the alias.
//
// It fails at first contact if the user's ssh config accepts no new key, and the address has not got this one.
//
// Its arguments are the alias, the server's key, the address, the port, and those for `ssh -G`, which names the files.
const addressKeysScript = `set -f;s= a=$1 k=$2 h=$3;[ $4 = 22 ]||h=[$h]:$4;shift 4;` +
	`l=$(ssh -G "$@" 2>/dev/null|while read -r o v;do case $o$v in stricthostkeycheckingtrue)s=1;echo @strict;;esac;` +
	`case $o in *knownhostsfile)for f in $v "$v";do [ "$f" != "$g" ]&&[ -f "$f" ]||continue;g=$f;` +
	`ssh-keygen -F "$h" -f "$f";[ "$s" ]&&ssh-keygen -F $a -f "$f" >/dev/null&&echo @pinned;done;;esac;done);` +
	`case $k in NONE|^);;*)case $l in *$k*|*@pinned*);;*@strict*)` +
	`echo No host key is known for $a, and your ssh config asks for strict checking. >&2;exit 1;;esac;;esac;` +
	`echo "$l"|while read -r n t b c;do case $n in @revoked)echo $n $a $b $c;;[!#@]*)` +
	`case $l in *$k*);;*)echo $a $t $b;;esac;;esac;done`

// newHostKey returns nil if the config leaves host keys to ssh.
func newHostKey(mode string, h *inventory.Host, c Connection) *HostKey {
	if mode == "" {
		return nil
	}
	key := &HostKey{Alias: KeyAlias(h), Known: KnownKeys(h)}
	// `pin` must not accept a new key for a user who has told ssh to refuse one.
	checking := strings.ToLower(sshargs.First(c.usersOptions(), "StrictHostKeyChecking"))
	key.IsStrict = mode == "strict" || len(key.Known) > 0 || checking == "yes" || checking == "true"
	add := func(option string) { key.options = append(key.options, "-o", option) }
	if key.Alias != "" {
		add("HostKeyAlias=" + key.Alias)
		add("CheckHostIP=no")
	}
	if key.IsStrict {
		add("StrictHostKeyChecking=yes")
	} else {
		add("StrictHostKeyChecking=accept-new")
	}
	if c.forgetsKeys() {
		add("UserKnownHostsFile=" + usualKnownHosts)
	}
	if len(key.Known) > 0 {
		// One key is enough, since ssh asks the server for the kind that it knows. An Ed25519 key is the shortest.
		shortest := slices.MinFunc(key.Known, func(a, b string) int { return len(a) - len(b) })
		add("KnownHostsCommand=/bin/echo %H " + shortest)
	} else if mode == "pin" && key.Alias != "" {
		key.asksAddress = true
		add(IgnoreUnknown)
		add("KnownHostsCommand=" + key.addressKeysCommand(c))
	}
	return key
}

// IgnoreUnknown is the option that lets OpenSSH before 8.5 pass over KnownHostsCommand. It names no keyword, since it
// takes the place of the user's own list.
const IgnoreUnknown = "IgnoreUnknown=*"

const usualKnownHosts = "~/.ssh/known_hosts"

// lookUpTarget starts the arguments for `ssh -G` in the command of addressKeysScript. The user's options follow.
const lookUpTarget = " -p %p %n"

func (k *HostKey) addressKeysCommand(c Connection) string {
	serversKey := "%K"
	if k.IsStrict {
		serversKey = "^" // No key has this, so the script prints them all.
	}
	options := slices.DeleteFunc(c.usersOptions(), func(o sshargs.Option) bool {
		namesOwnFile := o.Sets("UserKnownHostsFile") && !c.forgetsKeys()
		return o.Flag != 'F' && !namesOwnFile && !o.Sets("GlobalKnownHostsFile") && !o.Sets("StrictHostKeyChecking")
	})
	if !c.checksKeys() {
		options = append(options, sshargs.Option{Flag: 'o', Value: "StrictHostKeyChecking=no"})
	}
	files := strings.ReplaceAll(shellwords.Join(sshargs.Words(options)), "%", "%%")
	args := strings.TrimSpace("%H " + serversKey + " %h %p" + lookUpTarget + " " + files)
	return "/bin/sh -c '" + addressKeysScript + "' keys " + args
}

// hostKey appends the options of a host key, which may be nil. args names the Jinja variable that has the user's ssh
// arguments, in which Ansible may find a known_hosts file or strict checking that is not seen here.
func (j *jinja) hostKey(k *HostKey, args string) {
	if k == nil {
		return
	}
	j.code("{% set _words = ", args, ".replace(_quotes[0], ' ').replace(", jinjaString(`"`), ", ' ')",
		".replace(", jinjaString(`\`), ", '') %}",
		"{% set _file = ", firstValue("UserKnownHostsFile", "_words"), " %}")
	if k.asksAddress {
		last := len(k.options) - 1
		command, knownArgs, _ := strings.Cut(k.options[last], lookUpTarget)
		j.words(k.options[:last-1]...)
		j.code(" -o '")
		j.textInQuotes(command + lookUpTarget)
		j.code("{% if ", firstValue("StrictHostKeyChecking", "_words"), ".lower() in ('yes', 'true') %}",
			" -oStrictHostKeyChecking=yes{% endif %}")
		j.textInQuotes(knownArgs)
		j.code("{% if _file not in ('', '/dev/null') %}", ` "-oUserKnownHostsFile={{_file}}"`, "{% endif %}'")
	} else {
		j.words(k.options...)
	}
	j.code("{% if _file == '/dev/null' %} -o 'UserKnownHostsFile=", usualKnownHosts, "'{% endif %}")
}

// firstValue returns an expression for the first value that ssh arguments give a keyword, or else for no text.
// words names the Jinja variable that has the arguments, with spaces in the place of their quotes.
func firstValue(keyword, words string) string {
	fromKeyword := words + "[" + words + ".lower().find('" + strings.ToLower(keyword) + "'):]"
	// A value may have several words, and ends at the next option.
	return "' '.join(" + fromKeyword + ".replace('=', ' ', 1).split()[1:]).partition(' -')[0]"
}

func (c Connection) usersOptions() []sshargs.Option {
	options, _ := sshargs.Parse(slices.Concat(c.SSHArgs.words(), c.CommonArgs.words(), c.ExtraArgs.words()))
	return options
}

// forgetsKeys reports whether the user's arguments send the keys that ssh learns nowhere.
func (c Connection) forgetsKeys() bool {
	file := strings.Trim(sshargs.First(c.usersOptions(), "UserKnownHostsFile"), `"`)
	return file == os.DevNull || file == "none"
}

// AcceptsAnyKey reports whether the user's settings let a stranger's key pass.
func (c Connection) AcceptsAnyKey() bool {
	checking := strings.ToLower(sshargs.First(c.usersOptions(), "StrictHostKeyChecking"))
	return !c.checksKeys() || c.forgetsKeys() || slices.Contains([]string{"no", "off", "false"}, checking)
}
