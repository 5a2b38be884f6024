// Package load makes the inventory that a command asks for: it locates the config and the states, reads them, lays
// a provisioner's resources over them, asks the clouds, builds, connects, and gathers the findings.
// It knows no mode and prints nothing. Begin with [Inventory].
package load

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"time"

	"tf-inventory/internal/config"
	"tf-inventory/internal/finding"
	"tf-inventory/internal/live"
	"tf-inventory/internal/yandex"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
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
	// Changes are the plans or earlier states that the machines are sorted against, at most one for each source.
	// ChangesOrigin is the flag or the variable that names them.
	Changes       []string
	ChangesOrigin string
	// User and KeyFile are Ansible's -u and --private-key.
	User, KeyFile string
	// AnsibleArgs, IsForExport and OpensVaults are those of [connect.Config].
	AnsibleArgs              []string
	IsForExport, OpensVaults bool

	// Live, unless it is nil, outranks the config's key.
	Live *bool
	// StatesOnly leaves out the sources that have no state.
	StatesOnly bool
	// ReportLocks makes a finding of a running apply, even where the config would fail on one.
	ReportLocks bool
	// AllowAbsent takes a state that does not exist for an empty one, and keeps the error in [Result.Absence].
	AllowAbsent bool
	// OnRead, unless it is nil, is called before states are read. The function that it returns is called afterwards.
	OnRead func() (done func())

	// yandex signs in once for the states and for the machines.
	yandex *yandex.Cloud
	// hasFirstPlan is set if one of Changes was made before there was a state.
	hasFirstPlan bool
}

// Result is an inventory with all that it was made from.
type Result struct {
	Inventory   *inventory.Inventory
	Connections *connect.Connections
	// Findings are all that every run must know, from the config's keys to the routes. --check looks for more.
	Findings finding.List

	Config  *config.Config
	Sources []inventory.Source
	// Absence is the error of a state that was taken for an empty one, or nil.
	Absence error

	// IsLive says whether Clouds has refreshed the states.
	IsLive bool
	Clouds *live.Clouds

	request Request
	builder *inventory.Builder
	// asRead are the sources before any cloud has refreshed them.
	asRead      []inventory.Source
	folders     []config.Folder
	aboutStates finding.List
}

// Inventory makes the inventory. The rules are compiled first, so that a fault in them shows before any state is read.
func Inventory(ctx context.Context, request Request) (*Result, error) {
	link, mayBeInventory := request.Program, request.Config == "" && isLink(request.Program)
	request.Program = linkInProject(request.Program)
	request, err := withAnsiblesConfig(request)
	if err != nil {
		return nil, err
	}
	cfg, err := findConfig(request)
	if err != nil {
		return nil, err
	}
	cfg.Connection.User, cfg.Connection.KeyFile = request.User, request.KeyFile
	cfg.Connection.OpensVaults = request.OpensVaults
	if mayBeInventory && (cfg.Path == "" || physicalPath(filepath.Dir(link)) != physicalPath(cfg.Connection.Dir)) {
		cfg.Connection.Link = link
	}
	cfg.Connection.AnsibleArgs, cfg.Connection.IsForExport = request.AnsibleArgs, request.IsForExport
	located, err := locateStates(request, cfg)
	if err != nil {
		return nil, err
	}
	builder, err := inventory.Compile(inventoryConfig(request, cfg, located.hasSourceList))
	if err != nil {
		return nil, err
	}
	request.yandex = yandex.New(yandex.Settings(cfg.Yandex))
	// read.go: the states, and the plans of --changes.
	states, err := readSources(ctx, request, cfg, located, builder)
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
		asRead:      states.Sources,
		aboutStates: slices.Concat(cfg.Findings, located.findings, states.Findings),
	}
	if !request.StatesOnly {
		result.folders = namedFolders(located.folders, located.hasSourceList)
	}
	// build.go: what the clouds say, the hosts and groups, and the way to each host.
	if err := result.refreshAndBuild(ctx); err != nil {
		return nil, err
	}
	return result, nil
}

// Build makes the inventory of a config from states that were already read.
func Build(cfg *config.Config, sources []inventory.Source, hasSourceList bool) (*Result, error) {
	builder, err := inventory.Compile(inventoryConfig(Request{}, cfg, hasSourceList))
	if err != nil {
		return nil, err
	}
	return (&Result{Config: cfg, builder: builder}).buildFrom(sources)
}

// inventoryConfig completes the config's settings with those of the command line.
func inventoryConfig(request Request, cfg *config.Config, hasSourceList bool) inventory.Config {
	settings := cfg.Inventory
	settings.Connect = cmp.Or(request.Connect, settings.Connect)
	settings.BySource = hasSourceList
	return settings
}
