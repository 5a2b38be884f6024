package adopt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/samber/lo"

	"tf-inventory/internal/adopt"
	"tf-inventory/inventory"
)

// meantShapes are projects where a rule that fits today is not the one that the template meant.
var meantShapes = []shape{
	{"a label gives the role, although only one machine has it", func(w *world) string {
		groups := map[string]string{}
		for i, key := range []string{"anna", "xaver", "yuri", "bert", "carl"}[:w.size+1] {
			role := []string{"db", "web", "web", "db", "db"}[i]
			groups[role] += hosts(w.vm(`node["`+key+`"]`, key, "labels", object{"role": role}))
		}
		return "[stores]\n" + groups["db"] + "[fronts]\n" + groups["web"]
	}, []string{"tf.labels.get('role') == 'db'"}},
	{"one count whose machines are named after their roles", func(w *world) string {
		n := w.counted("n", w.size)
		return "[masters]\n" + lines("lead ansible_host=$public", n[0]) +
			"[workers]\n" + lines("worker$n ansible_host=$public", n[1:]...)
	}, []string{"'worker' ~ tf.index"}},
	{"workers that count from one after three masters", func(w *world) string {
		n := w.counted("n", w.size+3)
		return "[masters]\n" + lines("master$n ansible_host=$public", n[:3]...) +
			"[workers]\n" + lines("worker$n ansible_host=$public", n[3:]...)
	}, []string{"'worker' ~ (tf.index - 2)"}},
	{"the first of a count of one", func(w *world) string {
		n := w.counted("server", w.size-1)
		return "[servers]\n" + hosts(n...) + "[first_server]\n" + hosts(n[0])
	}, []string{"tf.index == 0"}},
	{"a count of one numbers its host names", func(w *world) string {
		return lines("$name ansible_host=$public hostname=web$n.example.org", w.counted("n", w.size-1)...)
	}, []string{"'web' ~ (tf.index + 1)"}},
	{"a value that is the only key", func(w *world) (text string) {
		for _, key := range []string{"blue", "green", "red"}[:w.size-1] {
			text += lines("$name ansible_host=$public color="+key, w.vm(`app["`+key+`"]`, "shop-"+key))
		}
		return text
	}, []string{"color: tf.index"}},
	{"a counted module whose machines have one name", func(w *world) string {
		app := lo.Times(w.size, func(i int) machine { return w.vm(fmt.Sprintf("module.app[%d].this[0]", i), "app") })
		return "[app]\n" + lines("app$n ansible_host=$public", app...)
	}, []string{"not hcl_name"}},
	{"the keys of a module are the names", func(w *world) (text string) {
		for _, key := range []string{"api", "blog", "shop", "wiki"}[:w.size] {
			text += lines(key+" ansible_host=$public app="+key, w.vm(`module.vm["`+key+`"].this[0]`, "acme-"+key))
		}
		return text
	}, []string{"not hcl_name", "not hosts:"}},
	{"lists of several resources, and their sizes", func(w *world) string {
		a, b := w.counted("lead", w.size-1), w.counted("worker", w.size)
		list := func(item string, machines ...machine) string {
			return "[" + strings.Join(strings.Fields(lines(`"`+item+`"`, machines...)), ",") + "]\n"
		}
		return hosts(a...) + hosts(b...) + "[all:vars]\nurls=" + list("http://$private:9200", b...) +
			"ips=" + list("$private", append(a, b...)...) + fmt.Sprintf("worker_count=%d\n", len(b))
	}, []string{"worker | length", "not [1]"}},
	{"a list of one, joined", func(w *world) string {
		n := w.counted("lead", w.size-1)
		return hosts(n...) + "[all:vars]\nlead_ips=" + strings.Join(strings.Fields(lines("$private", n...)), ",") + "\n"
	}, []string{"join(',')"}},
	{"a map and a list of the machine's own facts", func(w *world) string {
		a, b := w.counted("a", w.size), w.counted("b", w.size-1)
		return lines(`$name ansible_host=$public node="{'n': $n, 'ip': '$private', 'os': 'bsd'}"`, a...) +
			lines(`$name ansible_host=$public both="['$private', '$public']"`, b...)
	}, []string{"'ip': tf.private_ip", "[tf.private_ip, tf.public_ip]"}},
	{"a count in a counted module", func(w *world) (text string) {
		for shard := range w.size {
			line := fmt.Sprint("$name ansible_host=$public replica=$n shard=", shard+1)
			text += lines(line, lo.Times(w.size, func(i int) machine {
				return w.vm(fmt.Sprintf("module.s[%d].n[%d]", shard, i), fmt.Sprint("s", shard, "-", i))
			})...)
		}
		return text
	}, []string{"replica: tf.index + 1", "not shard: 1"}},
	{"more resources than one rule has room for", func(w *world) (text string) {
		for _, r := range strings.Split("abcdefghijkl", "") {
			text += lines("host"+r+"$n ansible_host=$public tier=t"+r, w.counted(r, w.size)...)
		}
		return text
	}, []string{"'hostl' ~ (tf.index + 1) if tf.resource == 'l'", "not hosts:"}},
	{"a second bastion is not behind the first", func(w *world) string {
		gates := w.counted("gate", w.size-1)
		return "[jump]\n" + hosts(gates...) + "[web]\n" + lines("$name ansible_host=$private", w.vm("web", "site")) +
			"[web:vars]\nansible_ssh_common_args=-o ProxyJump=" + gates[0].public + "\n"
	}, []string{"host: jump"}},
}

func TestWhatWillNotLastIsSaid(t *testing.T) {
	for _, s := range []shape{
		{"members with their names", func(w *world) string {
			n := w.counted("n", 2)
			members := strings.Join(strings.Fields(lines("e$n=http://$private:2380", n...)), ",")
			return hosts(n...) + "[all:vars]\netcd=" + members + "\nnames=n-0,n-1\nfirst=n-0\n"
		}, []string{"n[1] does not get a place in etcd, a place in names", "not first"}},
		{"a machine under both its addresses", func(w *world) string {
			n := w.counted("n", 1)
			return "[outer]\n" + lines("$public", n...) + "[inner]\n" + lines("$private", n...)
		}, []string{"second hosts of a machine", "10.0.0.2"}},
		{"a group for each value of a label", func(w *world) (text string) {
			for i, role := range []string{"db", "web", "web"} {
				m := w.vm(fmt.Sprintf(`n["%s%d"]`, role, i), fmt.Sprint(role, i), "labels", object{"role": role})
				text += "[" + role + "]\n" + hosts(m)
			}
			return text
		}, []string{"a new value of the label role gets no group"}},
		{"a group for each zone", func(w *world) string {
			return "[north]\n" + hosts(w.vm("n[0]", "n-0", "zone", "north")) +
				"[south]\n" + hosts(w.vm("n[1]", "n-1", "zone", "south"))
		}, []string{"a new zone gets no group"}},
	} {
		result, err := adopt.From(s.project.at(t, 0, 0))
		must(t, err)
		contains(t, strings.Join(result.Limits, "\n"), s.want...)
	}
}

func TestANewMachineTakesNoPlaceThatIsNotItsOwn(t *testing.T) {
	for _, s := range []shape{
		{"a name that starts like numbered resources", func(w *world) string {
			text := "[new]\n" + hosts(w.vm("web1", "web1"), w.vm("web2", "web2")) + "[db]\n" + hosts(w.vm("d", "d"))
			if w.size > 0 {
				w.vm("hooks", "webhook")
			}
			return text
		}, []string{"web1 web2"}},
		{"a third machine beside two with a group each", func(w *world) string {
			n := w.counted("n", 2+w.size)
			return "[new1]\n" + hosts(n[0]) + "[new2]\n" + hosts(n[1])
		}, []string{"n-1"}},
		{"a machine that is called like its group", func(w *world) string {
			n := w.counted("n", 2+w.size, "name", "new")
			return "[new]\n" + lines("mars ansible_host=$public", n[0]) + lines("moon ansible_host=$public", n[1])
		}, []string{"mars moon n-2"}},
	} {
		result, err := adopt.From(s.project.at(t, 0, 0))
		must(t, err)
		grown, _ := s.project.at(t, 1, 1)
		var got []string
		for _, g := range build(t, result, grown).Inventory.Groups {
			if g.Name == "new" || g.Name == "new2" {
				got = append(got, inventory.HostNames(g.Hosts)...)
			}
		}
		if strings.Join(got, " ") != s.want[0] {
			t.Errorf("%s: got %v, want %v:\n%s", s.name, got, s.want, result.Text)
		}
	}
}
