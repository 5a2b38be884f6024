// Package plugin is about the two ways in which Ansible runs this program: as a script, or through the inventory
// plugin, a Python file. [Install] writes the plugin, and [StopAnswer] makes a script's failure stop Ansible.
// [Check] tells whether Ansible, started here, will run a config. If it cannot, it carries on with no hosts.
package plugin

import (
	_ "embed"
	"strings"
)

// The values of a config's `plugin` key that Ansible finds the plugin by.
const (
	// Name is that of the single file.
	Name = "tf-inventory"
	// NameInCollection is that of the same file inside the collection.
	NameInCollection = Namespace + "." + Collection + ".state"
)

// The two parts of the collection's name.
const (
	Namespace  = "tf_inventory"
	Collection = "terraform"
)

// Where the plugin is in a folder of plugins, and where the plugin and the program are in the collection.
const (
	FileName            = Name + ".py"
	FileInCollection    = "plugins/inventory/state.py"
	ProgramInCollection = "bin/tf-inventory"
)

// Source is the text of the plugin.
//
//go:embed tf-inventory.py
var Source string

// SourceInCollection returns the plugin under the name that it has in the collection.
func SourceInCollection() string {
	return strings.NewReplacer(
		"\nname: "+Name+"\n", "\nname: state\n",
		"\nplugin: "+Name+"\n", "\nplugin: "+NameInCollection+"\n",
		`NAME = "`+Name+`"`, `NAME = "`+NameInCollection+`"`,
	).Replace(Source)
}
