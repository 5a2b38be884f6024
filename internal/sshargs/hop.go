package sshargs

import (
	"cmp"
	"net"
	"path"
	"slices"
	"strings"

	"tf-inventory/internal/shellwords"
)

// Hop is the jump host of a ProxyJump or a ProxyCommand. A field that the option does not set is empty.
type Hop struct {
	Host, User, Port, KeyFile string
	// Options are the other options of the ssh that a ProxyCommand runs.
	Options []Option
}

// Words returns the arguments of an ssh that logs in to the jump host. The last two are `--` and the host.
func (h *Hop) Words() []string {
	var words []string
	for flag, value := range map[string]string{"-l": h.User, "-p": h.Port, "-i": h.KeyFile} {
		if value != "" {
			words = append(words, flag+value)
		}
	}
	slices.Sort(words)
	return slices.Concat(words, Words(h.Options), []string{"--", h.Host})
}

// CutHop takes the route out of ssh's arguments. The hop is nil if they have no route, or one that is more than a
// single plain ssh, such as a cloud's tunnel program, a chain of jumps or a template.
func CutHop(args string) (hop *Hop, rest []Option) {
	words, err := shellwords.Split(args, false)
	options, operands := Parse(words)
	place := slices.IndexFunc(options, func(o Option) bool { return o.Sets("ProxyCommand") || o.Sets("ProxyJump") })
	if err != nil || len(operands) > 0 || place < 0 {
		return nil, options
	}
	_, value := options[place].Setting()
	switch {
	case strings.ContainsAny(value, "{$`;|&"):
	case options[place].Sets("ProxyJump"):
		hop = parseJump(value)
	default:
		hop = parseCommand(value)
	}
	if hop == nil {
		return nil, options
	}
	return hop, slices.Delete(options, place, place+1)
}

// parseJump reads [USER@]HOST[:PORT].
func parseJump(value string) *Hop {
	if value == "" || value == "none" || strings.Contains(value, ",") {
		return nil
	}
	hop := &Hop{}
	hop.User, hop.Host = cutUser(strings.TrimPrefix(strings.Trim(value, `"`), "ssh://"))
	if host, port, err := net.SplitHostPort(hop.Host); err == nil {
		hop.Host, hop.Port = host, port
	}
	hop.Host = strings.Trim(hop.Host, "[]")
	return hop
}

func cutUser(destination string) (user, host string) {
	at := strings.LastIndexByte(destination, '@')
	return destination[:max(at, 0)], destination[at+1:]
}

// parseCommand reads `ssh -W %h:%p HOST`, and the older `ssh HOST nc %h %p`.
func parseCommand(command string) *Hop {
	words, err := shellwords.Split(strings.ReplaceAll(command, "%%", "%"), false)
	if err != nil || len(words) == 0 || path.Base(words[0]) != "ssh" {
		return nil
	}
	options, operands := Parse(words[1:])
	forwards := slices.ContainsFunc(options, func(o Option) bool {
		return o.Flag == 'W' && (o.Value == "%h:%p" || o.Value == "[%h]:%p")
	})
	runsNetcat := len(operands) > 1 && strings.Join(operands[1:], " ") == "nc %h %p"
	if !runsNetcat && (!forwards || len(operands) != 1) {
		return nil
	}
	hop := &Hop{Port: First(options, "Port"), KeyFile: strings.Trim(First(options, "IdentityFile"), `"`)}
	hop.User, hop.Host = cutUser(operands[0])
	hop.User = cmp.Or(First(options, "User"), hop.User)
	firstKey := slices.IndexFunc(options, func(o Option) bool { return o.Sets("IdentityFile") })
	for i, option := range options {
		// These flags only quieten ssh, or switch off what -W does not use.
		isNoise := strings.IndexByte("WqTNxAa", option.Flag) >= 0
		if !isNoise && i != firstKey && !option.Sets("Port") && !option.Sets("User") {
			hop.Options = append(hop.Options, option)
		}
	}
	return hop
}
