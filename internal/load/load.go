// Package load makes the inventory that a command asks for: it locates the config and the states, reads them, lays
// a provisioner's resources over them, asks the clouds, and builds.
// It knows no mode and prints nothing. Begin with [Inventory].
package load

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"tf-inventory/internal/config"
	"tf-inventory/internal/live"
	"tf-inventory/internal/yandex"
	"tf-inventory/inventory"
)

// Request is what the command line says about the inventory. Empty fields leave the choice to the environment
// and the config.
type Request struct {
	// Program is the path that the program was started by. A config may lie beside it.
	Program string
	// Config and State are locations, and Workspace and Connect outrank the config's keys.
	Config, State, Workspace, Connect string
	Timeout                           time.Duration
	MaxStateSize                      int64
	Stdin                             io.Reader
	// Limit has host patterns. Unless it is empty, the inventory keeps only the hosts that they select.
	Limit []string

	// Live, unless it is nil, outranks the config's key.
	Live *bool
	// StatesOnly leaves out the sources that have no state.
	StatesOnly bool
	// ReportLocks makes a finding of a running apply, even where the config would fail on one.
	ReportLocks bool
	// AllowAbsent takes a state that does not exist for an empty one, and keeps the error in [Result.Absence].
	AllowAbsent bool
	// ForConnecting is set by a caller that asks how Ansible connects, so that Ansible's own files are read
	// even if no key of the config needs them.
	ForConnecting bool
	// OnRead, unless it is nil, is called before states are read. The function that it returns is called afterwards.
	OnRead func() (done func())

	// yandex signs in once for the states and for the machines.
	yandex *yandex.Cloud
}

// Result is an inventory with all that it was made from.
type Result struct {
	*inventory.Inventory
	Config  *config.Config
	Sources []inventory.Source
	// AboutSources has the warnings that locating and reading the states gave.
	AboutSources []inventory.Finding
	// Absence is the error of a state that was taken for an empty one, or nil.
	Absence error

	// IsLive says whether Clouds has refreshed the states.
	IsLive bool
	Clouds *live.Clouds

	request Request
	builder *inventory.Builder
	// stated are the sources as they were read.
	stated      []inventory.Source
	folders     []config.Folder
	aboutStates []inventory.Finding
}

// Inventory makes the inventory. The rules are compiled first, so that a fault in them shows before any state is read.
func Inventory(ctx context.Context, request Request) (*Result, error) {
	cfg, err := findConfig(request)
	if err != nil {
		return nil, err
	}
	located, err := locateStates(request, cfg)
	if err != nil {
		return nil, err
	}
	builder, err := inventory.Compile(inventoryConfig(request, cfg, located.hasSourceList))
	if err != nil {
		return nil, err
	}
	request.yandex = yandex.New(yandex.Settings(cfg.Yandex))
	states, err := readStates(ctx, request, cfg, located)
	if err != nil {
		return nil, err
	}
	result := &Result{
		Config:      cfg,
		Absence:     states.absence,
		IsLive:      *cmp.Or(request.Live, &cfg.Live),
		Clouds:      live.New(request.yandex, builder, cfg.Inventory, request.Timeout),
		request:     request,
		builder:     builder,
		stated:      states.Sources,
		aboutStates: slices.Concat(cfg.Warnings, located.warnings, states.Warnings),
	}
	if !request.StatesOnly {
		result.folders = namedFolders(located.folders, located.hasSourceList)
	}
	// live.go: what the clouds say, and then the hosts and groups.
	if err := result.build(ctx); err != nil {
		return nil, err
	}
	return result, nil
}

// Build makes the inventory of a config from states that were already read.
func Build(cfg *config.Config, sources []inventory.Source, hasSourceList bool) (*inventory.Inventory, error) {
	builder, err := inventory.Compile(inventoryConfig(Request{}, cfg, hasSourceList))
	if err != nil {
		return nil, err
	}
	return builder.Build(sources...)
}

// inventoryConfig completes the config's settings with those of the command line and of Ansible.
func inventoryConfig(request Request, cfg *config.Config, hasSourceList bool) inventory.Config {
	settings := cfg.Inventory
	settings.Connect = cmp.Or(request.Connect, settings.Connect)
	settings.BySource = hasSourceList
	// The caller decides whether it can do without a route, by looking at Inventory.Unmet.
	settings.AllowUnreachableBastion = true
	if request.ForConnecting || settings.Bastion != nil || settings.HostKeys != "" {
		settings.Ansible = AnsibleFiles(cfg)
	}
	return settings
}
