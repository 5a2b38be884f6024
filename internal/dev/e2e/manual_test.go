package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tf-inventory/internal/config"
	"tf-inventory/internal/dev/testenv"
	"tf-inventory/internal/finding"
	"tf-inventory/inventory"
)

// pages returns the text of every Markdown file by its path.
func pages(t *testing.T) map[string]string {
	t.Helper()
	found := map[string]string{}
	skipped := []string{".tools", ".git", ".terraform", "dist"}
	err := filepath.WalkDir(testenv.Root(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains(skipped, entry.Name()) && entry.IsDir() {
			return filepath.SkipDir
		}
		if err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		data, err := os.ReadFile(path)
		found[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func codeBlocks(page, language string) []string {
	var blocks []string
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func TestManualShowsRealOutput(t *testing.T) {
	s := newSandbox(t)
	s.copyExample("yandex")
	// The manual has a terminal's alignment, and a pipe gets tabs.
	gaps := regexp.MustCompile(`[ \t]+`)
	count := 0
	for path, page := range pages(t) {
		for _, block := range codeBlocks(page, "console") {
			command, want, _ := strings.Cut(block, "\n")
			words := strings.Fields(strings.TrimPrefix(command, "$ "))
			got := s.in("ansible").try(words[0], words[1:]...)
			output := gaps.ReplaceAllString(got.Stdout+got.Stderr, " ")
			equal(s, path+": "+command, output, gaps.ReplaceAllString(want, " "))
			count++
		}
	}
	if count < 3 {
		t.Errorf("only %d commands were found", count)
	}
}

func TestManualConfigsCompile(t *testing.T) {
	for path, page := range pages(t) {
		for _, block := range codeBlocks(page, "yaml") {
			if strings.HasPrefix(block, "additional_build_files:") { // ansible-builder's
				continue
			}
			for text := range strings.SplitSeq(block, "\n# or\n") {
				cfg, err := config.Parse(path, []byte(text))
				if err == nil {
					_, err = inventory.Compile(cfg.Inventory)
				}
				if err != nil {
					t.Errorf("%v\nin:\n%s", err, text)
				}
			}
		}
	}
}

func TestManualLinksResolve(t *testing.T) {
	all := pages(t)
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for path, page := range all {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(page, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			_, err := os.Stat(target)
			hasAnchor := link[2] == ""
			for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(all[target], -1) {
				anchor := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
				hasAnchor = hasAnchor || link[2] == anchor
			}
			if err != nil || !hasAnchor {
				t.Errorf("%s: the link %s leads nowhere", path, link[0])
			}
		}
	}
}

func TestContributingNamesOnlyPathsThatExist(t *testing.T) {
	page := pages(t)[filepath.Join(testenv.Root(), "CONTRIBUTING.md")]
	path := regexp.MustCompile("`((?:internal|inventory|state|groups)/[a-z0-9_/.]+)`")
	for _, match := range path.FindAllStringSubmatch(page, -1) {
		if _, err := os.Stat(filepath.Join(testenv.Root(), match[1])); err != nil {
			t.Error(err)
		}
	}
}

func TestEachCodeIsUnderItsLevel(t *testing.T) {
	page := pages(t)[filepath.Join(testenv.Root(), "docs", "findings.md")]
	headings := map[finding.Level]string{finding.Error: "Errors", finding.Warning: "Warnings", finding.Advice: "Advice"}
	for _, code := range finding.Codes {
		_, section, _ := strings.Cut(page, "\n## "+headings[code.Level]+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		if !regexp.MustCompile("(?m)^\\|[^|]*`" + code.Name + "`").MatchString(section) {
			t.Errorf("docs/findings.md lacks %s under %s", code.Name, headings[code.Level])
		}
	}
}
