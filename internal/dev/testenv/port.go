package testenv

import (
	"fmt"
	"math/rand/v2"
	"net"
	"testing"
)

// The system gives the ports from 32768 up to whoever asks for any port, so it could give one away while a server is
// still starting. These lie below.
const (
	firstPort = 20000
	portPairs = 6000
)

// FreePort returns a TCP port that nothing on loopback listens on. No other test gets it until this one ends.
func FreePort(t testing.TB) int {
	t.Helper()
	var err error
	for range 100 {
		port := firstPort + 2*rand.IntN(portPairs)
		if err = claim(t, port); err == nil {
			return port
		}
	}
	t.Fatalf("found no free port: %v", err)
	return 0
}

// claim marks an even port as taken by listening on the next one, which the tests of other packages can see too.
func claim(t testing.TB, port int) error {
	mark, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port+1))
	if err != nil {
		return err
	}
	t.Cleanup(func() { mark.Close() })
	trial, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	return trial.Close()
}
