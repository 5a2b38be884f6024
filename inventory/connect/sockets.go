package connect

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshargs"
	"tf-inventory/internal/userfile"
	"tf-inventory/inventory"
)

// Ansible names the socket of a shared connection by address, port and user alone. Two networks can have one address,
// so here the name also stands for the machine and the route.

// controlPathDir is Ansible's setting for the directory of the sockets.
var controlPathDir = ansible.Setting{
	Env: []string{"ANSIBLE_SSH_CONTROL_PATH_DIR"}, Keys: []string{"ssh_connection.control_path_dir"},
}

const (
	defaultSocketDir = "~/.ansible/cp"
	// spareSocketDir is followed by the user's id.
	spareSocketDir = "/tmp/tf-inventory-cp-"
	// A socket's path has 103 bytes on macOS, and ssh needs 17 of them for a temporary name. This leaves the name
	// enough for a digest, a port and a user of 19 characters.
	longestSocketDir = 49
	digestLength     = 10
)

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])[:digestLength]
}

// identity tells a host's machine from all others, even where two states have the same names and ids.
// `show -json` has no lineage, so the name counts too.
func identity(h *inventory.Host) string {
	if h.Machine == nil {
		return h.Name
	}
	return digest(h.Machine.Source.State.Lineage, cmp.Or(h.Machine.KeyIdentity(), h.Title()), h.Name)
}

// routeID stands for a machine, the route to it, and the check of its key.
func routeID(h *inventory.Host, c Connection) string {
	parts := []string{identity(h), c.proxy}
	if c.Jump != nil {
		parts = append(parts, c.Jump.id)
	}
	if c.HostKey != nil {
		parts = append(parts, c.HostKey.options...)
	}
	for _, s := range c.argSettings() {
		parts = append(parts, s.Text, s.Written.JSON)
	}
	return digest(parts...)
}

// SocketName returns the file name for the host's shared connection, with ssh's tokens for the port and the user.
// It is "" for a host that is left to Ansible's own name.
func (c Connection) SocketName() string {
	if c.routeID == "" {
		return ""
	}
	return shortName(c.routeID+c.Address.Text) + "-%p-%r"
}

// namePrime is the largest prime of ten hexadecimal digits.
const namePrime = 0xffffffffa9

// shortName reads a text as one large number, and returns its remainder in ten hexadecimal digits. Unlike a digest, a
// template can work that out without a filter. The text starts with a digest, which spreads the names evenly.
func shortName(text string) string {
	var remainder uint64
	for _, b := range []byte(text) {
		remainder = (remainder<<8 | uint64(b)) % namePrime
	}
	return fmt.Sprintf("%010x", remainder)
}

// writeShortName returns Jinja that writes the shortName of an id and the value of an expression.
func writeShortName(id, expression string) string {
	number := "(0).from_bytes(('" + id + "' ~ " + expression + ").encode(), 'big')"
	return "{{ '%010x' % (" + number + " % " + strconv.FormatUint(namePrime, 10) + ") }}"
}

// nameSocket keeps the shared connection of a host apart that may have no route at all. Where it can, it leaves the
// user's arguments alone and costs Ansible no template.
func (all *Connections) nameSocket(h *inventory.Host, c Connection) {
	if sshargs.First(c.usersOptions(), "ControlPath") != "" || !all.hasRoomForAddress(c) {
		all.setRoute(h, c)
		return
	}
	c.routeID = routeID(h, c)
	h.ConnectionVars = []ansible.Variable{all.controlPathFor(c)}
}

// controlPathFor names the socket by ansible_control_path, which a ControlPath in the user's arguments outranks.
func (all *Connections) controlPathFor(c Connection) ansible.Variable {
	name := c.SocketName()
	if all.hasRoomForAddress(c) {
		// A task may give the host another address.
		name = strings.Replace(name, "-%p", "-%h-%p", 1)
	}
	return routeVariable(controlPathVar, "%(directory)s/"+strings.ReplaceAll(name, "%", "%%"))
}

// hasRoomForAddress reports whether the name of a socket in Ansible's own directory can also hold the host's address.
func (all *Connections) hasRoomForAddress(c Connection) bool {
	dir := cmp.Or(all.files().config.Get(controlPathDir).Text, defaultSocketDir)
	return len(userfile.ExpandHome(dir)+"-"+c.Address.Text) <= longestSocketDir
}

// socketDir returns Ansible's directory for sockets, or else the default one, or else one in /tmp.
func socketDir(config ansible.Config) string {
	for _, dir := range []string{config.Get(controlPathDir).Text, defaultSocketDir} {
		if dir = userfile.ExpandHome(dir); canHoldSockets(dir) {
			return dir
		}
	}
	return spareSocketDir + strconv.Itoa(os.Getuid())
}

// canHoldSockets is false if others may write to a directory, or if ssh cannot use its path.
func canHoldSockets(dir string) bool {
	info, err := os.Stat(dir)
	isOpen := err == nil && info.Mode().Perm()&0o022 != 0
	return filepath.IsAbs(dir) && !strings.ContainsAny(dir, "$%") && len(dir) <= longestSocketDir && !isOpen
}

// fromHome starts a path at ~ if it can, so that an export also serves another user.
func fromHome(path string) string {
	home, err := os.UserHomeDir()
	if rest, isInside := strings.CutPrefix(path, home+"/"); err == nil && isInside {
		return "~/" + rest
	}
	return path
}

// controlPath appends the value of ssh's ControlPath. It reads _args, and sets _dir, which is empty if nothing may be
// shared. Ansible makes the directory only for a ControlPath of its own, so the template does. An export's directory
// starts with ~, for which ssh would not take HOME.
func (j *jinja) controlPath(dir, routeID string) {
	inJinja, inShell := jinjaString(dir), shellwords.Quote(dir)
	sharesNothing := "_args is search('(?i)ControlPath.none')"
	if rest, isInHome := strings.CutPrefix(dir, "~"); isInHome {
		inJinja, inShell = "lookup('env', 'HOME') ~ "+jinjaString(rest), `"${HOME:?}"`+shellwords.Quote(rest)
		sharesNothing += " or '%' in _dir or _dir[" + strconv.Itoa(longestSocketDir) + ":]"
	}
	makeDir := "(mkdir -p -m 700 " + inShell + ") 2>&1;"
	if strings.HasPrefix(dir, spareSocketDir) {
		// Another user may have made it, to offer sockets of their own.
		sharesNothing += " or lookup('pipe', '" + makeDir + "[ -O " + dir + " -a ! -L " + dir + " ]||echo no')"
	} else {
		sharesNothing += " or _dir is not directory and lookup('pipe', " + jinjaString(makeDir+":") + ")"
	}
	j.code("{% set _dir = ", inJinja, " %}{% if ", sharesNothing, " %}{% set _dir = '' %}none{% else %}")
	address := orElse("ansible_ssh_host", orElse(inventory.HostVar, "''"))
	j.text(`'"`)
	j.valueInQuotes("_dir")
	j.code("/", writeShortName(routeID, address))
	j.text(`-%p-%r"'`)
	j.code("{% endif %}")
}

func isAboutSharing(o sshargs.Option) bool {
	return o.Sets("ControlMaster") || o.Sets("ControlPersist") || o.Sets("ControlPath")
}

// persistence returns how long Ansible keeps a shared connection open, or "" if sharing is off.
func (c Connection) persistence() string {
	options := c.usersOptions()
	isOff := func(keyword string) bool {
		return slices.Contains([]string{"", "no", "false"}, strings.ToLower(sshargs.First(options, keyword)))
	}
	if isOff("ControlMaster") || isOff("ControlPersist") || sshargs.First(options, "ControlPath") == "none" {
		return ""
	}
	return sshargs.First(options, "ControlPersist")
}
