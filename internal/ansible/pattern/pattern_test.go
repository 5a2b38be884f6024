package pattern

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Isolate()
	os.Exit(m.Run())
}

type fleet struct {
	Hosts, Groups []string
	Members       map[string][]string
}

func (f fleet) HostNames() []string      { return f.Hosts }
func (f fleet) GroupNames() []string     { return f.Groups }
func (f fleet) HasHost(name string) bool { return slices.Contains(f.Hosts, name) }

func (f fleet) GroupHosts(name string) ([]string, bool) {
	hosts, ok := f.Members[name]
	return hosts, ok
}

var hosts = strings.Fields("w1 w2 w3 d1 d2 gate a.b 10.0.0.1 2001:db8::1 x/y узел w[0] lone")

var shop = fleet{
	Hosts:  hosts,
	Groups: strings.Fields("all ungrouped web db prod empty gate a.b odd"),
	Members: map[string][]string{
		"all": hosts, "ungrouped": {"lone"}, "web": {"w3", "w1", "w2"}, "db": {"d1", "d2"}, "prod": {"d2", "w1"},
		"empty": {}, "gate": {"d1"}, "a.b": {"w2"}, "odd": hosts[5:12],
	},
}

var selections = map[string]string{
	"web":             "w3 w1 w2",
	"db:web":          "d1 d2 w3 w1 w2",
	"db web":          "d1 d2 w3 w1 w2",
	" prod , db,":     "d2 w1 d1",
	"!w1:&prod:web":   "",
	"&prod":           "w1 d2",
	"!odd:!web":       "d1 d2 lone",
	"web[0]":          "w3",
	"web[-1]":         "w2",
	"web[1:2]":        "w1 w2",
	"web[1:]":         "w1 w2",
	"web[:1]":         "",
	"web[1-9]":        "w1 w2",
	"web[2:0]":        "w2",
	"web:!web[0]":     "w1 w2",
	"empty[3]":        "",
	"w[0]":            "w[0]",
	"w?":              "w1 w2 w3",
	"w[!1]":           "w2 w3",
	"x*":              "x/y",
	"~[wd]1":          "w1 d1",
	"~(?i)W1":         "w1",
	"~1":              "10.0.0.1",
	`~(?!w)\w\d$`:     "d1 d2",
	"gate":            "gate",
	"gate[0]":         "d1",
	"a.b[0:]":         "w2 a.b",
	"2001:db8::1":     "2001:db8::1",
	"2001:db8::1,d1":  "2001:db8::1 d1",
	"w1:22":           "",
	"ungrouped:узел*": "lone узел",
}

func selectFromShop(text string) (Result, error) {
	parsed, err := Parse(text)
	if err != nil {
		return Result{}, err
	}
	return parsed.Select(shop)
}

func TestSelect(t *testing.T) {
	for text, want := range selections {
		got, err := selectFromShop(text)
		if err != nil || strings.Join(got.Hosts, " ") != want {
			t.Errorf("%q: got %q, %v; want %q", text, got.Hosts, err, want)
		}
	}
}

func TestUnmatchedTerms(t *testing.T) {
	got, err := selectFromShop("!old*:wbe:empty:web[7:]:localhost")
	if want := []string{"wbe", "localhost", "!old*"}; err != nil || !slices.Equal(got.Unmatched, want) {
		t.Errorf("got %q, %v; want %q", got.Unmatched, err, want)
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"": "is empty", " , ": "is empty", ":": "is empty", "web:!": "a name must follow", "~(": "is not valid",
		"web[3]": "the last is [2]",
	} {
		if _, err := selectFromShop(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := selectFromShop("web[-4]"); !errors.Is(err, ErrNoSuchPosition) {
		t.Errorf("got %v", err)
	}
}

func TestReads(t *testing.T) {
	for text, want := range map[string]string{"db[0]:!w*": "web db", "!db": "all db", "~.*d$": "ungrouped prod odd"} {
		parsed, err := ParseList(strings.Split(text, ":"))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(parsed.Reads(shop.Groups), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// unlisted has no lists of names, so that only a look-up can find anything.
type unlisted struct{ fleet }

func (unlisted) HostNames() []string  { panic("went through the hosts") }
func (unlisted) GroupNames() []string { panic("went through the groups") }

func TestExactNamesAreLookedUp(t *testing.T) {
	parsed, _ := Parse("web[1:]:10.0.0.1:nobody:!w2")
	got, err := parsed.Select(unlisted{shop})
	if err != nil || !slices.Equal(got.Hosts, []string{"w1", "10.0.0.1"}) {
		t.Errorf("got %q, %v", got.Hosts, err)
	}
}

func randomPatterns(count int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	names := slices.Concat(shop.Hosts, shop.Groups, strings.Fields(`* w* *1 ?? *.* [wd]? [!w]* [a-e]* [z-a]* [!z-a]1
		[]w]1 w[ w] [!] w[[]0] [d-]1 [^w]1 \w1 nobody 22 ::2 [w1]
		~w ~.*1$ ~(web|db) ~(?P<n>d)\d ~w{,2}1 ~\w+$ ~ ~[`))
	var patterns []string
	for range count {
		text := ""
		for i := range 1 + random.IntN(3) {
			if i > 0 {
				text += pick(":", ":", ",", ", ", " ", "::")
			}
			text += pick("", "", "", "!", "&") + pick(names...)
			if random.IntN(3) == 0 {
				text += pick("[0]", "[1]", "[-1]", "[-9]", "[0:1]", "[1:]", "[:1]", "[:]", "[2:1]", "[1:0]", "[0-2]",
					"[1-]", "[-]", "[5:99]", "[-2:]", "[0:-1]", "[]")
			}
		}
		patterns = append(patterns, text)
	}
	return patterns
}

func TestAnsibleSelectsTheSame(t *testing.T) {
	patterns := append(slices.Sorted(maps.Keys(selections)), randomPatterns(4000)...)
	testenv.EachAnsible(t, func(t *testing.T, ansible testenv.Ansible) {
		question := struct {
			fleet
			Patterns []string
		}{shop, patterns}
		var answers []struct {
			Fails, AllMatched bool
			Hosts             []string
		}
		ansible.Ask(t, t.TempDir(), "testdata/select_hosts.py", question, &answers)
		for i, text := range patterns {
			// Version 2.14 takes for one IPv6 address any pattern that starts like one.
			if !ansible.IsCurrent && strings.Contains(text, "::") && !strings.Contains(text, ",") {
				continue
			}
			want := answers[i]
			got, err := selectFromShop(text)
			allMatched := err == nil && len(got.Unmatched) == 0
			if (err != nil) != want.Fails || !slices.Equal(got.Hosts, want.Hosts) || allMatched != want.AllMatched {
				t.Errorf("%q: got %+v, %v; Ansible has %+v", text, got, err, want)
			}
		}
	})
}

func FuzzSelect(f *testing.F) {
	for text := range selections {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := Parse(text)
		if err != nil {
			return
		}
		got, err := parsed.Select(shop)
		if err != nil {
			return
		}
		for i, host := range got.Hosts {
			if !shop.HasHost(host) || slices.Index(got.Hosts, host) != i {
				t.Fatalf("%q is no host, or is there twice", host)
			}
		}
		// The groups that Reads leaves out make no difference.
		narrow := fleet{Hosts: shop.Hosts, Groups: parsed.Reads(shop.Groups), Members: map[string][]string{}}
		for _, group := range narrow.Groups {
			narrow.Members[group] = shop.Members[group]
		}
		again, err := parsed.Select(narrow)
		if err == nil && !slices.Equal(again.Hosts, got.Hosts) {
			t.Fatalf("got %q from the groups that it reads, and %q from all", again.Hosts, got.Hosts)
		}
	})
}
