package adopt

import (
	"cmp"
	"net/netip"
	"slices"

	"tf-inventory/internal/ansible"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/hostaddr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/shellwords"
	"tf-inventory/internal/sshargs"
	"tf-inventory/inventory/connect"
)

// A jump is the ProxyCommand or ProxyJump that a host takes today, wherever the project sets it.
type jump struct {
	host, address, origin string
	route                 route
	// isInInventory is false for a jump in group_vars/, host_vars/ or ansible.cfg, which stays where it is.
	isInInventory bool
	// givesWay is set if `bastion` can take the jump's place with no edit of another file.
	givesWay bool
	// isExported is set for the route that an export has of `bastion`. It is never copied.
	isExported bool
}

func (a *adoption) findJumps() []jump {
	var jumps []jump
	hosts, _ := a.old.GroupHosts("all")
	for _, name := range hosts {
		h := a.old.Host(name)
		if j, isFound := a.jumpOf(h); isFound && a.usesSSH(h) {
			jumps = append(jumps, j)
		}
	}
	return jumps
}

// jumpOf returns the first route on ssh's command line, which is the one that counts.
func (a *adoption) jumpOf(h *static.Host) (jump, bool) {
	layers := a.old.Layers(h, a.varsDirs...)
	for _, setting := range []ansible.Setting{ansible.SSHArgs, ansible.SSHCommonArgs, ansible.SSHExtraArgs} {
		v, place := layers.Lookup(setting.Variables...)
		if place < 0 {
			value := a.settings.Get(setting)
			value.Origin.File = shortPath(value.Origin.File)
			v.Name, v.JSON, v.Origin = setting.Variables[0], rawjson.Quote(value.Text), value.Origin.String()
		}
		if hop := connect.ExportedHop(v); hop != nil {
			hop.Host = cmp.Or(a.fleet.moved[hop.Host], hop.Host)
			j := jump{host: h.Name, address: hop.Host, origin: v.Origin, route: a.routeOf(hop)}
			j.isInInventory, j.isExported, j.givesWay = true, true, true
			return j, true
		}
		args := rawjson.Text(a.withPresentAddresses(rawjson.Quote(v.Text())))
		hop, _ := sshargs.CutHop(args)
		if hop == nil || ansible.IsTemplate(args) || !a.result.Secrets.MayShow(v.Name, v.JSON) {
			continue
		}
		j := jump{host: h.Name, address: hop.Host, origin: v.Origin, route: a.routeOf(hop)}
		switch {
		case place >= 0 && !layers[place].IsFile:
			j.isInInventory, j.givesWay = true, slices.Contains(argumentVars, v.Name)
		case place >= 0 && layers[place].Scope == ansible.OneHost: // A route in host_vars/ outranks the bastion.
		default:
			// The route of `bastion` replaces ssh_args, but only goes before the other arguments.
			j.givesWay = !slices.Contains(argumentVars, v.Name) || !hasJumpFlag(args)
		}
		return j, true
	}
	return jump{}, false
}

// hasJumpFlag finds -J, which ssh refuses after a ProxyCommand.
func hasJumpFlag(args string) bool {
	words, _ := shellwords.Split(args, false)
	options, _ := sshargs.Parse(words)
	return slices.ContainsFunc(options, func(o sshargs.Option) bool { return o.Flag == 'J' })
}

// reportJumps names each place that keeps a jump through a fixed address. A jump in the inventory through an address
// of the state needs no word: it becomes `bastion`, or a variable that reads the state.
func (a *adoption) reportJumps(jumps []jump, bastion route, hasBastion bool) {
	isKnown := map[string]bool{}
	for _, j := range jumps {
		// The inventory may repeat one jump on every host's line.
		if a.isReported[j.origin] || j.isInInventory && isKnown[j.address] {
			continue
		}
		a.isReported[j.origin], isKnown[j.address] = true, true
		ip, err := netip.ParseAddr(j.address)
		isInState := len(a.fleet.byAddress[hostaddr.Fold(j.address)]) > 0 || a.fleet.values.ChangesIn(j.address)
		says := j.origin + " jumps through " + j.address
		switch {
		case j.isExported && (!hasBastion || j.route != bastion):
			a.warnOfLoss(says+", and that route was not copied", "copy `bastion` from the config that made the export")
		case !isInState && err == nil && !ip.IsLoopback():
			a.warnOfLoss(says+", which no machine of the state has",
				"if it is an old address of the bastion, remove the jump and set `bastion` in the config",
				"if the bastion is outside Terraform, there is nothing to do")
		case !isInState || j.isInInventory:
		case hasBastion && j.route == bastion && j.givesWay:
			a.warnOfGuess(says+"; `bastion` now takes its place, and follows the machine", "remove the jump there")
		default:
			a.warnOfLoss(says+", and goes stale when that machine gets another address",
				"remove the jump there, and set `bastion` in the config to that machine")
		}
	}
}
