package project

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"tf-inventory/internal/userfile"
	"tf-inventory/internal/web"
)

func isOverride(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".json")
	return strings.HasSuffix("_"+strings.TrimSuffix(name, filepath.Ext(name)), "_override")
}

func readText(path string) ([]byte, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w\ncheck the path, and that this user may read it", err)
	}
	return userfile.UTF8(text), nil
}

func isJSON(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) }

// maxNesting keeps the recursive parsers within their stack.
const maxNesting = 1000

// parse reads HCL in either syntax.
func parse(text []byte, name string) (hcl.Body, error) {
	depth := 0
	for _, c := range text {
		switch c {
		case '(', '[', '{':
			depth++
			if depth > maxNesting {
				return nil, fmt.Errorf("%s: brackets are nested too deeply\nmend the file", name)
			}
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	if isJSON(text) {
		file, diags := hcljson.Parse(text, name)
		return file.Body, syntaxError(diags)
	}
	file, diags := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	return file.Body, syntaxError(diags)
}

// syntaxError leaves out the details and all that is quoted, since HCL repeats the text, which may be a secret.
func syntaxError(diags hcl.Diagnostics) error {
	for _, diag := range diags {
		if diag.Severity != hcl.DiagError {
			continue
		}
		summary, _, _ := strings.Cut(diag.Summary, `"`)
		summary = strings.ToLower(web.Printable(strings.TrimSpace(summary)))
		if diag.Subject != nil {
			summary = position(*diag.Subject) + ": " + summary
		}
		return fmt.Errorf("%s\nmend the syntax, or name the state itself with --state", summary)
	}
	return nil
}

// firstLine leaves out an error's hints.
func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

func position(r hcl.Range) string { return fmt.Sprintf("%s:%d", r.Filename, r.Start.Line) }

// mayHold tells cheaply whether text can have a block of the given type. It errs only towards yes.
func mayHold(text []byte, blockType string, labelled bool) bool {
	if isJSON(text) {
		return bytes.Contains(text, []byte(`"`+blockType+`"`)) || bytes.Contains(text, []byte(`\u00`))
	}
	for offset := 0; ; {
		i := bytes.Index(text[offset:], []byte(blockType))
		if i < 0 {
			return false
		}
		start := offset + i
		offset = start + len(blockType)
		if mayStartItem(text[:start]) && mayFollowBlockType(text[offset:], labelled) {
			return true
		}
	}
}

// mayStartItem reports whether text ends where an argument or a block can start: at a new line, an opening brace or
// the end of a comment.
func mayStartItem(text []byte) bool {
	text = bytes.TrimRight(text, " \t\r")
	return len(text) == 0 || strings.IndexByte("\n{/", text[len(text)-1]) >= 0
}

// mayFollowBlockType reports whether text starts with an opening brace, a comment or a label.
func mayFollowBlockType(text []byte, labelled bool) bool {
	next := bytes.TrimLeft(text, " \t")
	if len(next) == 0 {
		return false
	}
	isBareLabel := len(next) < len(text) && next[0] != '='
	return next[0] == '{' || bytes.HasPrefix(next, []byte("/*")) || labelled && (next[0] == '"' || isBareLabel)
}

// block is a block with the text of its file.
type block struct {
	*hcl.Block
	text []byte
}

// blocks returns the blocks of the given types, at the top level or inside the blocks of type parent.
// It parses only the files that can hold one, which is quicker and passes over faults that do not matter.
func (p *Project) blocks(parent string, schemas ...hcl.BlockHeaderSchema) ([]block, error) {
	var found []block
	for _, path := range p.files {
		text, err := readText(path)
		if err != nil {
			return nil, err
		}
		holds := func(s hcl.BlockHeaderSchema) bool { return mayHold(text, s.Type, len(s.LabelNames) > 0) }
		if parent != "" && !mayHold(text, parent, false) || !slices.ContainsFunc(schemas, holds) {
			continue
		}
		body, err := parse(text, path)
		if err != nil {
			return nil, err
		}
		parents := hcl.Blocks{{Body: body}}
		if parent != "" {
			parents, err = blocksIn(body, hcl.BlockHeaderSchema{Type: parent})
			if err != nil {
				return nil, err
			}
		}
		for _, outer := range parents {
			inner, err := blocksIn(outer.Body, schemas...)
			if err != nil {
				return nil, err
			}
			for _, b := range inner {
				found = append(found, block{b, text})
			}
		}
	}
	return found, nil
}

func blocksIn(body hcl.Body, schemas ...hcl.BlockHeaderSchema) (hcl.Blocks, error) {
	content, _, diags := body.PartialContent(&hcl.BodySchema{Blocks: schemas})
	return content.Blocks, syntaxError(diags)
}

// attributes returns the arguments of a body, passing over its blocks.
func attributes(body hcl.Body) hcl.Attributes {
	attrs, _ := body.JustAttributes()
	return attrs
}
