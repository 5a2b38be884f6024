package output

import (
	"bufio"
	"fmt"
	"net/netip"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// writeEtcHosts writes each host's address with its names, and returns the hosts that have no IP address.
func writeEtcHosts(w *bufio.Writer, inv *inventory.Inventory, connections *connect.Connections) (leftOut []string) {
	fmt.Fprint(w, exportHeader)
	for _, h := range inv.Hosts {
		c := connections.Of(h)
		address, err := netip.ParseAddr(c.Address.Text)
		if err != nil {
			if c.UsesPort() {
				leftOut = append(leftOut, h.Name)
			}
			continue
		}
		names := ""
		if fqdn := h.Facts().FQDN; isDNSName(fqdn) && fqdn != h.Name {
			names += " " + fqdn
		}
		if isDNSName(h.Name) {
			names += " " + h.Name
		}
		if names == "" {
			leftOut = append(leftOut, h.Name)
			continue
		}
		fmt.Fprintf(w, "%s%s\n", address, names)
	}
	return leftOut
}

func isDNSName(text string) bool {
	_, err := netip.ParseAddr(text)
	return err != nil && hostaddr.Valid(text)
}
