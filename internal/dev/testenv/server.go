package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"testing"
	"time"
)

// StartServer runs cmd until the test ends, when it gets the signal stop. It returns once ready does not fail.
func StartServer(t testing.TB, cmd *exec.Cmd, stop os.Signal, ready func() error) {
	t.Helper()
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &output, &output, time.Second
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Signal(stop)
		select {
		case <-exited:
		case <-time.After(10 * time.Second):
			_ = cmd.Process.Kill()
			<-exited
		}
	})
	timeout := time.After(time.Minute)
	for err := ready(); err != nil; err = ready() {
		select {
		case <-exited:
			t.Fatalf("%s ended early:\n%s", cmd.Path, &output)
		case <-timeout:
			t.Fatalf("%s is not ready: %v", cmd.Path, err)
		case <-time.After(50 * time.Millisecond):
		}
	}
}
