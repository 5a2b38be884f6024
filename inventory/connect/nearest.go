package connect

import (
	"slices"

	"tf-inventory/inventory"
	"tf-inventory/state"
)

// candidates sums up some bastions that are equally near to a module.
type candidates struct {
	// best is the first of the fittest. It is nil if there is no bastion.
	best    *inventory.Host
	fitness int
	// inSeveralModules makes the choice among them a guess.
	inSeveralModules bool
}

func (c *candidates) add(h *inventory.Host, fitness int) {
	if c.best != nil && !slices.Equal(h.Machine.Resource.Module, c.best.Machine.Resource.Module) {
		c.inSeveralModules = true
	}
	if c.best == nil || fitness > c.fitness {
		c.best, c.fitness = h, fitness
	}
}

// moduleBastions are the bastions of a module itself, and those of the modules inside it.
type moduleBastions struct{ own, inside candidates }

// indexByModule notes each bastion in its module and in every module around that.
func (b *bastions) indexByModule() map[moduleKey]moduleBastions {
	index := map[moduleKey]moduleBastions{}
	for source, hosts := range b.bySource {
		for _, h := range hosts {
			module, fitness := h.Machine.Resource.Module, b.fitness(h)
			for depth := range len(module) + 1 {
				key := moduleKey{source, module[:depth].String()}
				entry := index[key]
				if depth == len(module) {
					entry.own.add(h, fitness)
				} else {
					entry.inside.add(h, fitness)
				}
				index[key] = entry
			}
		}
	}
	return index
}

// nearest returns the bastions that are closest to a module, since those are the likeliest to share its network.
// It looks in the module and then in each one around it. A module's own bastion beats one in a module inside it.
func (b *bastions) nearest(from *inventory.Source, module state.Module) candidates {
	if b.byModule == nil {
		b.byModule = b.indexByModule()
	}
	for depth := len(module); depth >= 0; depth-- {
		entry := b.byModule[moduleKey{from, module[:depth].String()}]
		if entry.own.best != nil {
			return entry.own
		}
		if entry.inside.best != nil {
			return entry.inside
		}
	}
	return candidates{}
}
