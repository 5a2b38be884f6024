package inventory

import (
	"errors"
	"fmt"

	"tf-inventory/internal/rawjson"
)

// routing is the way to each host that is behind a bastion, or whose key is checked.
type routing struct {
	routes []hostRoute
	// unreachable has the bastions that cannot be used, if the config allows that.
	unreachable      []Finding
	warnings, advice []Finding
}

// hostRoute is the way to one host.
type hostRoute struct {
	host *Host
	// privateAddress replaces the host's ansible_host, unless it is empty.
	privateAddress string
	// jump and hostKey may each be nil. vars are the variables that make Ansible use them.
	jump    *Jump
	hostKey *HostKey
	vars    []Var
}

// planRoutes leads each SSH host through its bastion, and ties its key to its machine.
func (b *Builder) planRoutes(inv *Inventory, r *roster) (*routing, error) {
	planned := &routing{}
	var bastions *bastions
	inBastion := func(err error) error { return located(b.config.Bastion.Origin, fmt.Errorf("bastion: %w", err)) }
	if b.config.Bastion != nil && len(r.kept) > 0 {
		var err error
		if bastions, err = b.findBastions(inv, r); err != nil {
			return nil, inBastion(err)
		}
	}
	for _, h := range inv.Hosts {
		isBehind := bastions != nil && bastions.isBehind(h)
		if !isBehind && b.config.HostKeys == "" {
			continue
		}
		c := inv.Connection(h)
		if !c.UsesSSH() {
			continue
		}
		next := hostRoute{host: h, hostKey: b.newHostKey(h, c)}
		if isBehind {
			if err := planned.addJump(&next, bastions, c); err != nil {
				return nil, inBastion(err)
			}
		}
		if err := planned.addVars(&next, c); err != nil {
			return nil, fmt.Errorf("host %s: %w", h.Name, err)
		}
		planned.routes = append(planned.routes, next)
	}
	if bastions != nil {
		planned.warnings = append(planned.warnings, bastions.warnings...)
		planned.advice = append(planned.advice, bastions.advice...)
	}
	return planned, nil
}

func (r *routing) addJump(route *hostRoute, bastions *bastions, c Connection) error {
	route.privateAddress = bastions.addressBehindBastion(route.host)
	jump, err := bastions.jumpFor(route.host)
	unreachable, isUnreachable := errors.AsType[*unreachableError](err)
	if isUnreachable && bastions.config.AllowUnreachableBastion {
		r.unreachable = appendNew(r.unreachable, unreachable.finding(bastions.config.Bastion))
		return nil
	}
	for _, own := range []Setting{c.SSHArgs, c.CommonArgs} {
		// ssh_args come before the route, and host_vars/ outranks the inventory.
		comesFirst := own.isInHostVars() || own.written == c.SSHArgs.written
		if comesFirst && own.sets("ProxyCommand", "ProxyJump") {
			r.advice = appendNew(r.advice, advice("own_route", own.Origin,
				own.Origin+" has a route of its own, which Ansible takes instead of the bastion", "remove it there"))
			return err
		}
	}
	route.jump = jump
	return err
}

// addressBehindBastion returns the host's private address, unless the user has chosen which address it gets.
func (b *Builder) addressBehindBastion(h *Host) string {
	isAuto := b.config.Connect == "" || b.config.Connect == "auto"
	address, _ := findVar(h.Vars, hostVar)
	if h.machine == nil || !isAuto || address.Origin != connectOrigin {
		return ""
	}
	return h.machine.PrivateIP
}

// behindBastionOrigin is the origin of an ansible_host that is private because of the bastion.
const behindBastionOrigin = "tf.private_ip, behind the bastion"

// apply writes the routes into the hosts' variables.
func (r *routing) apply() {
	for _, route := range r.routes {
		h := route.host
		if route.privateAddress != "" {
			address := Var{Name: hostVar, JSON: rawjson.Quote(route.privateAddress), Origin: behindBastionOrigin}
			h.Vars = setVar(h.Vars, address)
		}
		h.Jump, h.hostKey = route.jump, route.hostKey
		h.ownVars = append([]Var{}, h.Vars...)
		for _, v := range route.vars {
			h.Vars = setVar(h.Vars, v)
		}
	}
}
