package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/config"
	"tf-inventory/internal/suggest"
)

// options are the command line, completed by the environment.
type options struct {
	mode mode
	// operand is the value of the mode's flag.
	operand string
	// The argument goes into configPath or state, by what it names.
	configPath, state  string
	workspace, connect string
	outputPath         string
	limit              []string
	asJSON, exact      bool
	// changes are plans or earlier states, and changesOrigin is the flag or the variable that names them.
	changes       []string
	changesOrigin string
	// live is nil unless the flag or its variable is set.
	live *bool
	// from are the inventories that --init replaces.
	from []string
	// user and keyFile are Ansible's -u and --private-key.
	user, keyFile string
	// until says when --wait counts a host as ready.
	until string
	// remoteCommand is what follows `--` with --ssh.
	remoteCommand []string
	timeout       time.Duration
	maxStateSize  int64
}

func newFlagSet(o *options) *pflag.FlagSet {
	flags := pflag.NewFlagSet("tf-inventory", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	for _, m := range modes() {
		switch {
		case m.flag == "help":
			flags.BoolP(m.flag, "h", false, m.usage)
		case m.value == "":
			flags.Bool(m.flag, false, m.usage)
		default:
			flags.StringVar(&o.operand, m.flag, "", m.usage)
			flags.Lookup(m.flag).NoOptDefVal = m.byDefault
		}
	}
	flags.StringVar(&o.configPath, "config", "", "the config file")
	flags.StringVar(&o.state, "state", "", "a state file, a project directory or a URL")
	flags.StringVar(&o.workspace, "workspace", "", "the Terraform workspace")
	flags.StringVar(&o.connect, "connect", "", "which address becomes ansible_host")
	flags.StringArrayVar(&o.changes, "changes", nil, "the plan or earlier state that sorts the hosts into change_*")
	flags.Bool("live", false, "ask the cloud where the machines are now")
	flags.String("timeout", "", "how long reading a state may take")
	flags.String("max-state-size", "", "the largest state to read")
	flags.StringVar(&o.outputPath, "output", "", "the file that --export replaces")
	flags.StringArrayVar(&o.limit, "limit", nil, "only the hosts that a pattern selects")
	flags.StringVar(&o.until, "until", "ready", "when --wait counts a host as ready")
	flags.StringVarP(&o.user, "user", "u", "", "the user to log in as, unless a variable names one")
	flags.StringVar(&o.keyFile, "private-key", "", "the key to log in with, unless a variable names one")
	flags.BoolVar(&o.exact, "exact", false, "also compare all variables, child groups and the order of hosts")
	flags.StringArrayVar(&o.from, "from", nil, "an inventory that --init replaces")
	flags.BoolVar(&o.asJSON, "json", false, "print the result of --check, --diff or --drift as JSON")
	return flags
}

func parseArgs(args []string) (*options, error) {
	o := &options{mode: tableMode}
	flags := newFlagSet(o)
	if err := flags.Parse(args); err != nil {
		return nil, usageError(describeFlagError(err, flags))
	}
	if flags.Changed("help") {
		o.mode.run = (*command).help
		return o, nil
	}
	steps := []func(*pflag.FlagSet) error{o.refuseEmpty, o.readConnect, o.readLive,
		o.chooseMode, o.readChanges, o.takeArgument, o.readLimits}
	for _, step := range steps {
		if err := step(flags); err != nil {
			return nil, usageError(err)
		}
	}
	return o, nil
}

func usageError(err error) error { return fmt.Errorf("%w\nsee tf-inventory --help", err) }

func describeFlagError(err error, flags *pflag.FlagSet) error {
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](err)
	if !isUnknown {
		return err
	}
	name, _, _ := strings.Cut(cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()), "=")
	if name == "inventory" {
		return errors.New("unknown flag --inventory; --export ini prints a static inventory")
	}
	var known []string
	flags.VisitAll(func(f *pflag.Flag) { known = append(known, "--"+f.Name) })
	typed := "--" + name
	if unknown.GetSpecifiedShortnames() != "" {
		typed = "-" + name
	}
	return fmt.Errorf("unknown flag %s%s", typed, suggest.Hint(typed, known))
}

// refuseEmpty exists because an empty value is usually an unset shell variable, and must not select some other state.
func (o *options) refuseEmpty(flags *pflag.FlagSet) error {
	if slices.Contains(o.limit, "") {
		return errors.New("--limit is empty")
	}
	var err error
	flags.Visit(func(f *pflag.Flag) {
		if f.Value.String() == "" && f.Name != "host" {
			err = cmp.Or(err, fmt.Errorf("--%s is empty", f.Name))
		}
	})
	return err
}

// setting returns the text of a flag or else of its variable, and which of the two that is.
func setting(flags *pflag.FlagSet, flag, variable string) (source, text string) {
	if flags.Changed(flag) {
		return "--" + flag, flags.Lookup(flag).Value.String()
	}
	return variable, os.Getenv(variable)
}

func (o *options) readConnect(flags *pflag.FlagSet) error {
	source, text := setting(flags, "connect", "TF_INVENTORY_CONNECT")
	o.connect = text
	return checkChoice(source, text, choices("connect"))
}

func (o *options) readLive(flags *pflag.FlagSet) error {
	source, text := setting(flags, "live", "TF_INVENTORY_LIVE")
	if text == "" {
		return nil
	}
	isOn := ansible.IsTrue(text)
	o.live = &isOn
	if isOn {
		return nil
	}
	return checkChoice(source, strings.ToLower(text), []string{"true", "false", "1", "0", "yes", "no", "on", "off"})
}

// readChanges takes the variable only in the modes that take the flag. It stays exported while others run.
func (o *options) readChanges(flags *pflag.FlagSet) error {
	const variable = "TF_INVENTORY_CHANGES"
	o.changesOrigin = "--changes"
	text := os.Getenv(variable)
	if text != "" && !flags.Changed("changes") && slices.Contains(changeModes, o.mode.flag) {
		o.changes, o.changesOrigin = strings.Split(text, ","), variable
	}
	if slices.Contains(o.changes, "") {
		return errors.New(o.changesOrigin + " has an empty name")
	}
	return nil
}

func checkChoice(what, value string, allowed []string) error {
	if value == "" || len(allowed) == 0 || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf(
		"%s: %q is not one of %s%s",
		what,
		value,
		strings.Join(allowed, ", "),
		suggest.Hint(value, allowed),
	)
}

func (o *options) chooseMode(flags *pflag.FlagSet) error {
	for _, m := range modes() {
		if !flags.Changed(m.flag) {
			continue
		}
		if o.mode.flag != "" {
			return fmt.Errorf("--%s and --%s are two modes; use one at a time", o.mode.flag, m.flag)
		}
		o.mode = m
	}
	for _, f := range modeFlags {
		if flags.Changed(f.flag) && !slices.Contains(f.modes, o.mode.flag) {
			return fmt.Errorf("--%s goes only with %s", f.flag, describeModes(f.modes))
		}
	}
	return cmp.Or(
		checkChoice("--"+o.mode.flag, o.operand, choices(o.mode.flag)),
		checkChoice("--until", o.until, choices("until")),
	)
}

func describeModes(flags []string) string {
	names := make([]string, len(flags))
	for i, flag := range flags {
		names[i] = "--" + flag
		if flag == tableMode.flag {
			names[i] = "the table"
		}
	}
	return strings.Join(names, " or ")
}

// takeArgument files the argument as the config or the state.
func (o *options) takeArgument(flags *pflag.FlagSet) error {
	args := flags.Args()
	if dash := flags.ArgsLenAtDash(); o.mode.flag == "ssh" && dash >= 0 {
		args, o.remoteCommand = args[:dash], args[dash:]
	}
	if len(args) == 0 {
		return nil
	}
	last := args[len(args)-1]
	if o.mode.byDefault != "" && o.operand == o.mode.byDefault && !mayBeLocation(last) {
		return fmt.Errorf("there is no file %[2]s; to give --%[1]s a value, write --%[1]s=%[2]s", o.mode.flag, last)
	}
	if len(args) > 1 {
		return fmt.Errorf("expected one config or state, found %d arguments; "+
			"--config and --state name one of each, and `sources` merges states", len(args))
	}
	if last == "" {
		return errors.New("the argument is empty")
	}
	target, flag := &o.state, "--state"
	if config.Is(last) {
		target, flag = &o.configPath, "--config"
	}
	if *target != "" {
		return errors.New("the argument and " + flag + " name the same kind of thing; give one of them")
	}
	*target = last
	return nil
}

func mayBeLocation(argument string) bool {
	_, err := os.Stat(argument)
	return err == nil || argument == "-" || strings.ContainsAny(argument, "/.*")
}

func (o *options) readLimits(flags *pflag.FlagSet) error {
	var err error
	if source, text := setting(flags, "timeout", "TF_INVENTORY_TIMEOUT"); text != "" {
		o.timeout, err = parseDuration(source, text)
	}
	if err != nil {
		return err
	}
	if source, text := setting(flags, "max-state-size", "TF_INVENTORY_MAX_STATE_SIZE"); text != "" {
		o.maxStateSize, err = parseSize(source, text)
	}
	return err
}
