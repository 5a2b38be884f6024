package adopt_test

import (
	"testing"

	"tf-inventory/internal/adopt"
	"tf-inventory/internal/ansible/static"
	"tf-inventory/internal/config"
)

// Whatever the old inventory says, the config loads, and is the same the next time.
func FuzzFrom(f *testing.F) {
	f.Add("[web]\nweb-0 ansible_host=198.18.0.1 n=1\nweb-1 ansible_host=198.18.0.2 n=2\n[web:vars]\ndb=10.0.0.3\n")
	f.Add("[a:children]\nb\n[b]\n10.0.0.1 x='{{ y }}'\nother ansible_port=2\n[all:vars]\nz=[1]\n")
	f.Add("db ansible_host=10.0.0.3 ansible_ssh_common_args='-J me@198.18.0.1'\nweb-0 ansible_host=198.18.0.1\n")
	f.Fuzz(func(t *testing.T, text string) {
		if file, err := static.Parse("hosts", []byte(text)); err != nil || len(file.Hosts()) > 50 {
			return
		}
		p, old := project(func(w *world) string {
			w.counted("web", 2)
			w.vm("db", "db", "nat", false)
			return text
		}).at(t, 0, 0)
		result, err := adopt.From(p, old)
		if err != nil {
			return
		}
		if _, err := config.Parse("inventory.terraform.yml", []byte(result.Text)); err != nil {
			t.Errorf("%v in:\n%s", err, result.Text)
		}
		if again, _ := adopt.From(p, old); again.Text != result.Text {
			t.Errorf("the second config is:\n%s", again.Text)
		}
	})
}
