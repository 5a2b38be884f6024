package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestEveryFlagIsDocumented(t *testing.T) {
	for _, path := range []string{"help.txt", "../../docs/tf-inventory.1", "../../docs/commands.md"} {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text := strings.ReplaceAll(string(data), `\-`, "-")
		newFlagSet(&options{}).VisitAll(func(f *pflag.Flag) {
			if !regexp.MustCompile("--" + f.Name + `\b`).MatchString(text) {
				t.Errorf("%s lacks --%s", path, f.Name)
			}
		})
	}
}
