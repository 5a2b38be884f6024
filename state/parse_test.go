package state

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"unicode/utf16"

	"tf-inventory/internal/rawjson"
)

func sample(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustParse(t testing.TB, data []byte) *State {
	t.Helper()
	s, err := Parse(data, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// describe gives one line for each instance and output, with sensitive values hidden.
func describe(s *State) []string {
	var lines []string
	for _, r := range s.Resources {
		for _, i := range r.Instances {
			lines = append(lines, fmt.Sprintf("%s tainted=%v deposed=%v %s", r.Address(i.Index), i.Tainted, i.Deposed,
				rawjson.Compact(i.Redacted(`"?"`))))
		}
	}
	for _, o := range s.Outputs {
		lines = append(lines, fmt.Sprintf("output.%s sensitive=%v %s", o.Name, o.Sensitive, rawjson.Compact(o.Value)))
	}
	return lines
}

func assertLines(t *testing.T, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAddressesAndOrder(t *testing.T) {
	for _, name := range []string{"state-full.terraform", "state-full.tofu"} {
		var got []string
		for _, line := range describe(mustParse(t, sample(t, name))) {
			before, _, _ := strings.Cut(line, ` {"id"`)
			got = append(got, before)
		}
		assertLines(t, got, []string{
			`terraform_data.cbd tainted=true deposed=false`,
			`terraform_data.cbd tainted=false deposed=true`,
			`terraform_data.counted[0] tainted=false deposed=false`,
			`terraform_data.counted[1] tainted=false deposed=false`,
			`terraform_data.keyed["0"] tainted=false deposed=false`,
			`terraform_data.keyed["a.b \"q\" <é>"] tainted=false deposed=false`,
			`terraform_data.secret tainted=false deposed=false`,
			`terraform_data.tainted tainted=true deposed=false`,
			`module.m["eu.1"].module.inner[0].terraform_data.deep tainted=false deposed=false`,
			`output.ips sensitive=false ["10.0.0.0","10.0.0.1"]`,
			`output.pw sensitive=true "hunter2"`,
			`output.set sensitive=false ["a","b"]`,
		})
	}
}

func TestFormatsAgree(t *testing.T) {
	want := describe(mustParse(t, sample(t, "state-full.terraform")))
	assertLines(t, describe(mustParse(t, sample(t, "show-state.terraform"))), want)
	assertLines(t, describe(mustParse(t, sample(t, "show-plan.terraform"))), want)
	assertLines(t, describe(mustParse(t, sample(t, "output.terraform"))), want[len(want)-3:])

	old := []string{
		`aws_instance.web[0] tainted=false deposed=false {"id":"i-1","private_ip":"10.0.0.1",` +
			`"tags":{"Name":"web","kubernetes.io/role":"node"},"vpc_security_group_ids":["sg-1"]}`,
		`module.net.data.aws_ami.a tainted=false deposed=false {"id":"ami-1"}`,
		`output.ip sensitive=false "10.0.0.1"`,
	}
	assertLines(t, describe(mustParse(t, sample(t, "state-v3.synthetic"))), old)
	assertLines(t, describe(mustParse(t, sample(t, "state-attributes-flat.terraform"))), old)
}

func TestPlannedState(t *testing.T) {
	got := describe(mustParse(t, sample(t, "show-plan.terraform")).Planned)
	var replaced = `terraform_data.cbd tainted=false deposed=false ` +
		`{"input":"gen2","triggers_replace":"2","id":"` + rawjson.Unknown + `","output":"` + rawjson.Unknown + `"}`
	if got[0] != replaced || !strings.HasPrefix(got[1], "terraform_data.counted[0] ") ||
		strings.Contains(strings.Join(got[:len(got)-2], ""), "hunter2") {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}

func TestEmptyStatesAreValid(t *testing.T) {
	for _, data := range [][]byte{
		sample(t, "state-destroyed.tofu"), []byte(`{"format_version":"1.0"}`),
		[]byte(`{"version":3,"terraform_version":"0.11.14","modules":[{"path":["root"],"outputs":{},"resources":{}}]}`),
	} {
		assertLines(t, describe(mustParse(t, data)), nil)
	}
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data)
	w.Close()
	return out.Bytes()
}

func inUTF16(text string, order binary.AppendByteOrder) (out []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return out
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	text := strings.ReplaceAll(string(sample(t, "state-full.terraform")), "gen2", "поколение 🙂")
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	for name, data := range map[string][]byte{
		"byte-order mark": []byte("\ufeff" + text),
		"CRLF":            []byte(crlf),
		"PowerShell":      inUTF16("\ufeff"+crlf, binary.LittleEndian),
		"big-endian":      inUTF16("\ufeff"+text, binary.BigEndian),
		"gzip":            gzipped([]byte(text)),
		"wrapper": []byte("[command]/tmp/terraform-bin state pull\r\n" + text +
			"\n::debug::Terraform exited with code 0.\n::debug::stdout: {%0A}\n"),
	} {
		t.Run(name, func(t *testing.T) {
			assertLines(t, describe(mustParse(t, data)), describe(mustParse(t, []byte(text))))
		})
	}
}

func TestBadInput(t *testing.T) {
	resource := func(body string) string { return `{"version":4,"resources":[` + body + `]}` }
	instances := func(list string) string {
		return resource(`{"mode":"managed","type":"a","name":"b","instances":[` + list + `]}`)
	}
	for text, want := range map[string]string{
		" \n":                                   "the state is empty",
		`{"version":4,"outputs":{"secret`:       "cut off",
		`{"version":4} secret`:                  "damaged: invalid JSON at column 15",
		`["secret"]`:                            "not a Terraform state",
		`{}`:                                    "not a Terraform state",
		`{"name":"secret"}`:                     "not a Terraform state",
		`{"format_version":"1.0","valid":true}`: "not a Terraform state",
		`{"format_version":"9.0","values":{}}`:  "not supported",
		`{"format_version":"1.0","values":{"root_module":{"resources":"secret"}}}`: "has the wrong type",
		`{"format_version":"1.2","planned_values":{},"errored":true}`:              "planning failed",
		"PK\x03\x04secret":             "terraform show -json",
		`{"version":5,"serial":1}`:     "version 5 is not supported",
		`{"version":4}`:                "no `resources` list",
		`{"version":4,"resources":{}}`: "`resources` is not a list",
		`{"version":4,"serial":0,"lineage":"","resources":[]}`: "the state is empty",
		resource(`"secret"`): "resources[0] has no `type`",
		resource(`{"mode":"managed","type":"a","name":"b"}`):                    "no `instances` list",
		resource(`{"module":"secret[","mode":"managed"}`):                       "invalid `module`",
		`{"format_version":"1.0","values":{"root_module":{"resources":[{}]}}}`:  "no valid address",
		`{"values":{"root_module":` + strings.Repeat(`{"child_modules":[`, 300): "nested deeper than the limit",
		instances(`{}`):                                                  "no `attributes`",
		instances(`{"attributes":"secret"}`):                             "invalid `attributes`",
		instances(`{"attributes":{},"index_key":1.5}`):                   "invalid `index_key`",
		instances(`{"attributes":{},"sensitive_attributes":["secret"]}`): "invalid `sensitive_attributes`",
		instances(`{"attributes":{}},{"attributes":{}}`):                 `lists "a.b" twice`,
		instances(`{"attributes":{"a":` + strings.Repeat("[", 600)):      "nested deeper than the limit",
		string(sample(t, "backend-s3.tofu")):                             "backend record",
		string(sample(t, "backend-removed.tofu")):                        "backend record",
		string(sample(t, "backend-removed.terraform")):                   "backend record",
		string(gzipped(sample(t, "state-full.tofu"))[:200]):              "cut off",
	} {
		_, err := Parse([]byte(text), Options{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") ||
			!strings.Contains(err.Error(), "\n") {
			t.Errorf("%.80q: got %v, want %q, a next step and no content", text, err, want)
		}
	}
}

func TestSizeLimitHoldsAfterGzip(t *testing.T) {
	padded := append(sample(t, "state-destroyed.tofu"), bytes.Repeat([]byte(" "), 1<<20)...)
	for _, data := range [][]byte{padded, gzipped(padded)} {
		if _, err := Parse(data, Options{MaxSize: int64(len(padded)) - 1}); !errors.Is(err, ErrTooLarge) {
			t.Errorf("one byte over: %v", err)
		}
		if _, err := Parse(data, Options{MaxSize: int64(len(padded))}); err != nil {
			t.Errorf("at the limit: %v", err)
		}
	}
}

func TestEncryption(t *testing.T) {
	const passphrase = "correct-horse-battery-staple"
	costly := base64.StdEncoding.EncodeToString(
		[]byte(`{"salt":"AAAA","iterations":2000000000,"hash_function":"sha512","key_length":32}`))
	envelope := func(meta string) []byte {
		return []byte(`{"meta":{"k":"` + meta + `"},"encrypted_data":"AAAA","encryption_version":"v0"}`)
	}
	for name, c := range map[string]struct {
		data []byte
		keys []Key
		want error
	}{
		"default": {sample(t, "encrypted-default.tofu"), []Key{{Passphrase: passphrase}}, nil},
		"second key": {sample(t, "encrypted-alias-aad.tofu"),
			[]Key{{Passphrase: "wrong"}, {Passphrase: passphrase, AAD: []byte("abc")}}, nil},
		"no aad":         {sample(t, "encrypted-alias-aad.tofu"), []Key{{Passphrase: passphrase}}, ErrWrongKey},
		"no key":         {sample(t, "encrypted-default.tofu"), nil, ErrEncrypted},
		"other provider": {envelope("e30="), []Key{{Passphrase: passphrase}}, ErrEncrypted},
	} {
		s, err := Parse(c.data, Options{Keys: c.keys})
		if !errors.Is(err, c.want) || err == nil && len(s.Resources) == 0 {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
	_, err := Parse(envelope(costly), Options{Keys: []Key{{Passphrase: passphrase}}})
	if err == nil || !strings.Contains(err.Error(), "pbkdf2 iterations") {
		t.Errorf("too many iterations: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.json")
	for _, file := range files {
		f.Add(sample(f, strings.TrimSuffix(filepath.Base(file), ".json")))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse(data, Options{MaxSize: 1 << 20})
		for ; err == nil && s != nil; s = s.Planned {
			for _, r := range s.Resources {
				for _, i := range r.Instances {
					redacted := i.Redacted("null")
					if rawjson.Validate(i.Attributes) != nil || rawjson.Validate(redacted) != nil ||
						!rawjson.IsObject(redacted) {
						t.Fatalf("%s has the attributes %s, redacted to %s", r.Address(i.Index), i.Attributes, redacted)
					}
				}
			}
		}
	})
}
