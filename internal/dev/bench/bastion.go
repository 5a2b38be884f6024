//go:build unix

package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"tf-inventory/internal/dev/fleet"
)

const (
	hostsBehindBastion = 40
	bastionAddress     = "127.0.2.250"
	coldRuns           = 10
)

// graphWithRoutes measures what `bastion` and `pin` add to Ansible's reading of the inventory.
func (b *bench) graphWithRoutes() error {
	list, err := b.project(ansibleMachines, fleet.Plain)
	if err != nil {
		return err
	}
	graph := func(binary, name, extra string) (command, error) {
		config := "#!" + binary + "\nplugin: tf-inventory\n" + fleet.Plain.Config() + extra
		args := []string{"ansible-inventory", "-i", name, "--graph"}
		return command{list.dir, args}, os.WriteFile(filepath.Join(list.dir, name), []byte(config), 0o755)
	}
	const routes = "bastion: " + bastionAddress + "\nhost_keys: pin\n"
	ours, err := graph(b.binary, "routes.yml", routes)
	other, otherErr := graph(b.binary, "no-routes.yml", "")
	against := "neither"
	if b.release != "" {
		other, otherErr = graph(b.release, "released-routes.yml", routes)
		against = "the release"
	}
	if err := errors.Join(err, otherErr); err != nil {
		return err
	}
	results, err := b.compare(ours, other)
	if err != nil {
		return err
	}
	measure := fmt.Sprintf("`ansible-inventory --graph`, %d machines, `bastion` and `pin`", ansibleMachines)
	row(measure, results[0].String(), against+": "+results[1].String(), timesTheTime(results[0], results[1]))
	return nil
}

// throughBastion runs a task on many hosts at once, with no connection open. A host that is lost fails the run.
func (b *bench) throughBastion() error {
	// A socket's path must be short.
	dir, err := os.MkdirTemp("/tmp", "hop")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	port, stop, err := startMachines(dir)
	defer stop()
	if err != nil {
		return err
	}
	var runs []command
	for _, route := range []struct{ file, config string }{
		{"bastion.yml", "bastion: {host: " + bastionAddress + ", for: all}\n"}, {"direct.yml", ""},
	} {
		config := "#!" + b.binary + "\n" + loopbackConfig(dir, port) + route.config
		if err := os.WriteFile(filepath.Join(dir, route.file), []byte(config), 0o755); err != nil {
			return err
		}
		forks := fmt.Sprint(hostsBehindBastion)
		args := []string{"ansible", "-i", route.file, "all", "-f", forks, "-m", "raw", "-a", "true"}
		runs = append(runs, command{dir, args})
	}
	cold := *b
	cold.dir, cold.runs, cold.afterRun = dir, min(b.runs, coldRuns), func() { hangUp(dir) }
	results, err := cold.compare(runs...)
	if err != nil {
		return err
	}
	measure := fmt.Sprintf("a cold `-m raw`, %d hosts and forks behind a bastion, none lost in %d runs",
		hostsBehindBastion, cold.runs)
	row(measure, results[0].String(), "no bastion: "+results[1].String(), timesTheTime(results[0], results[1]))
	return nil
}

func hostAddress(number int) string { return fmt.Sprint("127.0.2.", number+1) }

func loopbackConfig(dir string, port int) string {
	var hosts strings.Builder
	for i := range hostsBehindBastion {
		fmt.Fprintf(&hosts, "  host%d: {ansible_host: %s}\n", i, hostAddress(i))
	}
	return fmt.Sprintf(`plugin: tf-inventory
vars:
  ansible_port: %d
  ansible_private_key_file: %[2]s/key
  ansible_timeout: 60
  ansible_ssh_common_args: -F /dev/null -o StrictHostKeyChecking=accept-new -o UserKnownHostsFile=%[2]s/known_hosts
hosts:
%[3]s`, port, dir, &hosts)
}

// startMachines starts a default sshd on loopback for each host and for the bastion, all on one port.
func startMachines(dir string) (port int, stop func(), err error) {
	var servers []*exec.Cmd
	stop = func() {
		for _, server := range servers {
			_ = server.Process.Kill()
			_ = server.Wait()
		}
	}
	listener, err := net.Listen("tcp", bastionAddress+":0")
	if err != nil {
		return 0, stop, err
	}
	port = listener.Addr().(*net.TCPAddr).Port
	listener.Close()
	key := filepath.Join(dir, "key")
	const state = `{"version": 4, "serial": 1, "outputs": {"about": {"value": "loopback"}}}`
	err = errors.Join(os.WriteFile(filepath.Join(dir, "terraform.tfstate"), []byte(state), 0o644),
		exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key).Run())
	if os.Geteuid() == 0 {
		_ = os.MkdirAll("/run/sshd", 0o755) // Root's sshd needs this folder.
	}
	addresses := []string{bastionAddress}
	for i := range hostsBehindBastion {
		addresses = append(addresses, hostAddress(i))
	}
	for i := 0; i < len(addresses) && err == nil; i++ {
		endpoint := net.JoinHostPort(addresses[i], fmt.Sprint(port))
		server := exec.Command("/usr/sbin/sshd", "-D", "-e", "-f", os.DevNull, "-h", key,
			"-o", "ListenAddress="+endpoint, "-o", "AuthorizedKeysFile="+key+".pub",
			"-o", "StrictModes=no", "-o", "PidFile=none", "-o", "SetEnv=HOME="+dir)
		if err = server.Start(); err == nil {
			servers = append(servers, server)
			err = awaitPort(endpoint)
		}
	}
	return port, stop, err
}

func awaitPort(endpoint string) (err error) {
	for range 500 {
		var conn net.Conn
		if conn, err = net.Dial("tcp", endpoint); err == nil {
			return conn.Close()
		}
		time.Sleep(10 * time.Millisecond)
	}
	return err
}

// hangUp closes the connections that Ansible has left open in a home directory.
func hangUp(home string) {
	sockets, _ := filepath.Glob(filepath.Join(home, ".ansible/cp/*"))
	for _, socket := range sockets {
		_ = exec.Command("ssh", "-F", os.DevNull, "-S", socket, "-O", "exit", bastionAddress).Run()
	}
}
