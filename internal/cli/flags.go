package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"tf-inventory/internal/suggest"
)

// options are the command line, completed by the environment.
type options struct {
	mode mode
	// operand is the value of the mode's flag.
	operand                                         string
	argument, configPath, state, workspace, connect string
	outputPath                                      string
	limit                                           []string
	asJSON                                          bool
	timeout                                         time.Duration
	maxStateSize                                    int64
}

// mode is a flag that says what the program does.
type mode struct {
	flag, usage string
	// A flag with a value is `--flag VALUE`; with a default too, it is `--flag[=VALUE]`.
	value, byDefault string
	run              func(*command, context.Context) error
}

// everyHost is what --explain has without a value. No host has this name.
const everyHost = "*"

func modes() []mode {
	return []mode{
		{"list", "print the inventory as JSON for Ansible", "", "", (*command).list},
		{"host", "print one host's variables as JSON", "NAME", "", (*command).host},
		{"graph", "print the tree of groups", "", "", (*command).graph},
		{"explain", "say why each resource is or is not a host, or trace one host", "HOST", everyHost, (*command).explain},
		{"export", "print a static inventory or an ssh config", "FORMAT", "", (*command).export},
		{"check", "look for problems", "", "", (*command).check},
		{"diff", "compare with another state, a plan or a static inventory", "OTHER", "", (*command).diff},
		{"wait", "wait until SSH answers on every host", "DURATION", "5m", (*command).wait},
		{"init", "write a config for this project", "", "", (*command).initConfig},
		{"completion", "print the completion script for a shell", "SHELL", "", (*command).completion},
		{"version", "print the version", "", "", (*command).version},
		{"help", "print the help", "", "", (*command).help},
	}
}

// choices lists the values of the flags that have a fixed set.
func choices(flag string) []string {
	return strings.Fields(map[string]string{"export": "ini yaml ssh-config", "connect": "auto public private ipv6", "completion": "bash zsh"}[flag])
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
	flags.String("timeout", "", "how long reading a state may take")
	flags.String("max-state-size", "", "the largest state to read")
	flags.StringVar(&o.outputPath, "output", "", "the file that --export replaces")
	flags.StringArrayVar(&o.limit, "limit", nil, "the hosts and groups that --wait waits for")
	flags.BoolVar(&o.asJSON, "json", false, "print the result of --check or --diff as JSON")
	return flags
}

func parseArgs(args []string) (*options, error) {
	o := &options{mode: mode{run: (*command).table}}
	flags := newFlagSet(o)
	if err := flags.Parse(args); err != nil {
		return nil, usageError(describeFlagError(err, flags))
	}
	if flags.Changed("help") {
		o.mode.run = (*command).help
		return o, nil
	}
	for _, step := range []func(*pflag.FlagSet) error{o.checkValues, o.chooseMode, o.takeArgument, o.readLimits} {
		if err := step(flags); err != nil {
			return nil, usageError(err)
		}
	}
	return o, nil
}

func usageError(err error) error { return fmt.Errorf("%w\nsee tf-inventory --help", err) }

func describeFlagError(err error, flags *pflag.FlagSet) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) {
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

// checkValues refuses an empty value, which is usually an unset shell variable and must not select some other state.
func (o *options) checkValues(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(f *pflag.Flag) {
		if value := f.Value.String(); value == "" && f.Name != "host" || slices.Contains(o.limit, "") && f.Name == "limit" {
			err = cmp.Or(err, fmt.Errorf("--%s is empty", f.Name))
		}
	})
	if o.connect == "" {
		o.connect = os.Getenv("TF_INVENTORY_CONNECT")
		return cmp.Or(err, checkChoice("TF_INVENTORY_CONNECT", o.connect, choices("connect")))
	}
	return cmp.Or(err, checkChoice("--connect", o.connect, choices("connect")))
}

func checkChoice(what, value string, allowed []string) error {
	if value == "" || len(allowed) == 0 || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s: %q is not one of %s%s", what, value, strings.Join(allowed, ", "), suggest.Hint(value, allowed))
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
	for _, only := range [][]string{{"output", "export"}, {"limit", "wait"}, {"json", "check", "diff"}} {
		if flags.Changed(only[0]) && !slices.Contains(only[1:], o.mode.flag) {
			return fmt.Errorf("--%s goes only with --%s", only[0], strings.Join(only[1:], " or --"))
		}
	}
	return checkChoice("--"+o.mode.flag, o.operand, choices(o.mode.flag))
}

func (o *options) takeArgument(flags *pflag.FlagSet) error {
	args := flags.Args()
	if len(args) > 0 && o.mode.byDefault != "" && o.operand == o.mode.byDefault {
		last := args[len(args)-1]
		if _, err := os.Stat(last); err != nil && last != "-" && !strings.ContainsAny(last, "/.*") {
			return fmt.Errorf("there is no file %[2]s; to give --%[1]s a value, write --%[1]s=%[2]s", o.mode.flag, last)
		}
	}
	switch {
	case len(args) > 1:
		return fmt.Errorf("expected one config or state, found %d arguments; --config and --state name one of each, and `sources` merges states", len(args))
	case len(args) == 1 && args[0] == "":
		return errors.New("the argument is empty")
	case len(args) == 1:
		o.argument = args[0]
	}
	return nil
}

func (o *options) readLimits(flags *pflag.FlagSet) (err error) {
	setting := func(flag, variable string) (source, text string) {
		if flags.Changed(flag) {
			return "--" + flag, flags.Lookup(flag).Value.String()
		}
		return variable, os.Getenv(variable)
	}
	if source, text := setting("timeout", "TF_INVENTORY_TIMEOUT"); text != "" {
		if o.timeout, err = parseDuration(source, text); err != nil {
			return err
		}
	}
	if source, text := setting("max-state-size", "TF_INVENTORY_MAX_STATE_SIZE"); text != "" {
		o.maxStateSize, err = parseSize(source, text)
	}
	return err
}

// parseDuration takes a bare number for seconds.
func parseDuration(source, text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if err != nil {
		duration, err = time.ParseDuration(text + "s")
	}
	if err != nil || duration <= 0 {
		return 0, fmt.Errorf("%s: %q is not a duration such as 90s or 5m", source, text)
	}
	return duration, nil
}

// parseSize takes bytes, or K, M or G (with or without iB or B) for powers of 1024.
func parseSize(source, text string) (int64, error) {
	number, unit := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I"), 1.0
	for power, letter := range []string{"K", "M", "G"} {
		if rest, ok := strings.CutSuffix(number, letter); ok {
			number, unit = rest, math.Pow(1024, float64(power+1))
			break
		}
	}
	size, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if size *= unit; err != nil || math.IsNaN(size) || size < 1 || size > 1<<50 {
		return 0, fmt.Errorf("%s: %q is not a size such as 500MiB or 2GiB", source, text)
	}
	return int64(size), nil
}
