package e2e

import (
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestASignalEndsTheChildAndRemovesItsFiles(t *testing.T) {
	// Under nohup, the program would inherit an ignored hangup. A handler here gives it the default again.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	for _, sent := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		t.Run(sent.String(), func(t *testing.T) {
			s := newSandbox(t)
			s.install("sleep")
			s.must(os.Mkdir(s.path("tmp"), 0o700))
			s.setenv("TMPDIR=" + s.path("tmp"))
			s.write(filepath.Join(s.bin, "terraform"), "#!/bin/sh\necho $$ >"+s.path("pid")+"\nexec sleep 600\n")
			s.write("inventory.terraform.yml", "backend_type: oss\nbackend_config: {secret_key: Hunter2}\n")

			p := s.start("tf-inventory", "--list")
			child := 0
			p.until("the child ran", func() bool {
				text, _ := os.ReadFile(s.path("pid"))
				child, _ = strconv.Atoi(strings.TrimSpace(string(text)))
				return child > 0
			})
			s.must(p.cmd.Process.Signal(sent))
			s.contains(p.exits(1), "interrupted")
			left, _ := os.ReadDir(s.path("tmp"))
			if alive := syscall.Kill(child, 0) == nil; alive || len(left) > 0 {
				t.Errorf("the child lives: %v; files left: %v", alive, left)
			}
		})
	}
}
