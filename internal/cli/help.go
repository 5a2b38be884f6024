package cli

import (
	"context"
	_ "embed"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

//go:embed help.txt
var helpText string

// release is set by the linker in a release build.
var release string

func (c *command) help(context.Context) error {
	_, err := c.out.WriteString(helpText)
	return err
}

func (c *command) version(context.Context) error {
	version := release
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	_, err := fmt.Fprintln(c.out, "tf-inventory", version)
	return err
}

func (c *command) completion(context.Context) error {
	script := bashCompletion
	if c.operand == "zsh" {
		script = zshCompletion
	}
	var flags []*pflag.Flag
	newFlagSet(&options{}).VisitAll(func(f *pflag.Flag) { flags = append(flags, f) })
	_, err := c.out.WriteString(script(flags))
	return err
}

func takesFile(flag string) bool {
	return slices.Contains([]string{"config", "state", "diff", "output", "from", "private-key"}, flag)
}

// hostsFunction prints the hosts' names, for a config or a state among the words that are typed so far.
// It keeps only plain names, because the shell expands what it completes.
const hostsFunction = `_tf_inventory_hosts() {
  local word source=
  for word in "$@"; do [[ -e $word ]] && source=$word; done
  command tf-inventory ${source:+"$source"} 2>/dev/null </dev/null | tail -n +2 | cut -f 1 | grep -v '[^[:alnum:]._/:-]'
}
`

func bashCompletion(flags []*pflag.Flag) string {
	var names []string
	cases := ""
	for _, f := range flags {
		names = append(names, "--"+f.Name)
		if f.Name == "ssh" {
			cases += "    --ssh) words=$(_tf_inventory_hosts \"${COMP_WORDS[@]:1}\") ;;\n"
		} else if f.NoOptDefVal == "" && !takesFile(f.Name) {
			cases += fmt.Sprintf("    --%s) words='%s' ;;\n", f.Name, strings.Join(choices(f.Name), " "))
		}
	}
	return hostsFunction + `_tf_inventory() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} words=
  if [[ $word == = ]]; then word=; elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD-2]}; fi
  case $previous in
` + cases + `    *) [[ $word == -* ]] && words='` + strings.Join(names, " ") + `' ;;
  esac
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _tf_inventory tf-inventory
`
}

func zshCompletion(flags []*pflag.Flag) string {
	specs := ""
	for _, f := range flags {
		equals, value := "=", ":"+f.Name+": "
		switch {
		case f.Value.Type() == "bool":
			equals, value = "", ""
		case f.NoOptDefVal != "":
			equals, value = "=-", ":"+value
		case f.Name == "ssh":
			value = `:host:{compadd -- $(_tf_inventory_hosts "${(@Q)words[2,-1]}")}`
		case takesFile(f.Name):
			value = ":file:_files"
		case len(choices(f.Name)) > 0:
			value = ":" + f.Name + ":(" + strings.Join(choices(f.Name), " ") + ")"
		}
		specs += fmt.Sprintf("    '--%s%s[%s]%s' \\\n", f.Name, equals, strings.ReplaceAll(f.Usage, "'", `'\''`), value)
	}
	return "#compdef tf-inventory\n" + hostsFunction + `_tf-inventory() {
  _arguments \
` + specs + `    '1:config, state or project:_files'
}
if [[ $funcstack[1] == _tf-inventory ]]; then _tf-inventory "$@"; else compdef _tf-inventory tf-inventory; fi
`
}
