package inventory

import (
	"errors"
	"fmt"
	"slices"

	"tf-inventory/internal/rawjson"
)

// routing is the way to each host that is behind a bastion.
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
	// jump is nil if the bastion cannot be used. args is the variable that leads Ansible through it.
	jump *Jump
	args Var
}

// planRoutes leads each SSH host through its bastion.
func (b *Builder) planRoutes(inv *Inventory, r *roster) (*routing, error) {
	if b.config.Bastion == nil || len(r.kept) == 0 {
		return &routing{}, nil
	}
	planned, err := b.routeHosts(inv, r)
	if err != nil {
		return nil, located(b.config.Bastion.Origin, fmt.Errorf("bastion: %w", err))
	}
	return planned, nil
}

func (b *Builder) routeHosts(inv *Inventory, r *roster) (*routing, error) {
	bastions, err := b.findBastions(inv, r)
	if err != nil {
		return nil, err
	}
	planned := &routing{}
	for _, h := range inv.Hosts {
		if !bastions.isBehind(h) {
			continue
		}
		connection := inv.Connection(h)
		if !connection.UsesSSH() {
			continue
		}
		next := hostRoute{host: h, privateAddress: b.addressBehindBastion(h)}
		next.jump, err = bastions.jumpFor(h)
		unreachable, isUnreachable := errors.AsType[*unreachableError](err)
		switch {
		case isUnreachable && b.config.AllowUnreachableBastion:
			planned.unreachable = appendNew(planned.unreachable, unreachable.finding(b.config.Bastion))
		case err != nil:
			return nil, err
		default:
			next.args, err = next.jump.commonArgs(connection.CommonArgs)
			if err != nil {
				return nil, fmt.Errorf("host %s: %w", h.Name, err)
			}
		}
		planned.routes = append(planned.routes, next)
	}
	planned.warnings = bastions.warnings
	planned.advice = bastions.advice
	return planned, nil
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
		if route.jump != nil {
			h.Jump = route.jump
			h.ownVars = slices.Clone(h.Vars)
			h.Vars = setVar(h.Vars, route.args)
		}
	}
}
