package output

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh/knownhosts"

	"tf-inventory/internal/hostaddr"
	"tf-inventory/inventory"
	"tf-inventory/inventory/connect"
)

// writeKnownHosts writes the known host keys for ssh, and returns the hosts that have none.
// Each key stands under the machine's alias, where host_keys looks, and under its address, where plain ssh does.
func writeKnownHosts(w *bufio.Writer, inv *inventory.Inventory, connections *connect.Connections) (leftOut []string) {
	fmt.Fprint(w, exportHeader)
	for _, h := range inv.Hosts {
		c := connections.Of(h)
		var names []string
		if alias := connect.KeyAlias(h); alias != "" {
			names = append(names, alias)
		}
		port := cmp.Or(c.Port.Text, "22")
		if hostaddr.Valid(c.Address.Text) && strings.Trim(port, "0123456789") == "" {
			names = append(names, knownhosts.Normalize("["+c.Address.Text+"]:"+port))
		}
		keys := connect.KnownKeys(h)
		if len(keys) == 0 || len(names) == 0 {
			if c.UsesSSH() {
				leftOut = append(leftOut, h.Name)
			}
			continue
		}
		for _, key := range keys {
			fmt.Fprintln(w, strings.Join(names, ","), key, h.Name)
		}
	}
	return leftOut
}
