package e2e

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

// patience bounds every wait for a program. It is far beyond what a busy machine needs.
const patience = 90 * time.Second

// process is a program that runs beside the test.
type process struct {
	s     *sandbox
	cmd   *exec.Cmd
	ended chan struct{}

	mutex   sync.Mutex
	written strings.Builder
}

func (s *sandbox) start(program string, args ...string) *process {
	s.Helper()
	reader, writer, err := os.Pipe()
	s.must(err)
	cmd := exec.Command(filepath.Join(s.bin, program), args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return s.launch(cmd, reader, writer)
}

// launch starts cmd, in a session of its own, with both output streams going to writer and coming back from reader.
func (s *sandbox) launch(cmd *exec.Cmd, reader, writer *os.File) *process {
	s.Helper()
	p := &process{s: s, cmd: cmd, ended: make(chan struct{})}
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.dir, append(os.Environ(), s.env...), writer, writer
	s.must(cmd.Start())
	writer.Close()
	go func() {
		_, _ = io.Copy(p, reader) // a terminal ends with an error
		_ = cmd.Wait()
		close(p.ended)
	}()
	s.Cleanup(func() {
		select {
		case <-p.ended:
		default:
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		}
		reader.Close()
	})
	return p
}

func (p *process) Write(data []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.written.Write(data)
}

func (p *process) output() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.written.String()
}

// until returns once a condition holds. The program must not end before that.
func (p *process) until(what string, holds func() bool) {
	p.s.Helper()
	for timeout := time.After(patience); !holds(); {
		select {
		case <-p.ended:
			if !holds() {
				p.s.Fatalf("it ended before %s:\n%s", what, p.output())
			}
		case <-timeout:
			p.s.Fatalf("gave up waiting until %s:\n%s", what, p.output())
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (p *process) await(text string) {
	p.s.Helper()
	p.until("it wrote "+text, func() bool { return strings.Contains(p.output(), text) })
}

// exits returns the whole output of a program that must end with a certain code.
func (p *process) exits(code int) string {
	p.s.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.s.Fatalf("it does not end:\n%s", p.output())
	}
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.s.Fatalf("exit %d, want %d\n%s", got, code, p.output())
	}
	return p.output()
}
