package ansible

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// sections is the content of an ansible.cfg, by section and lower-case key.
//
// It is read as Python's configparser reads it. gopkg.in/ini.v1 is no help: it takes every indented line for a
// continuation, even among keys that are all indented, and fails on a continuation that follows an empty line.
type sections map[string]map[string]*option

type option struct {
	// line and indent are those of the key. A later line that is indented further continues the value.
	line, indent int
	lines        []string
}

func (o *option) text() string {
	return strings.TrimRightFunc(strings.Join(o.lines, "\n"), unicode.IsSpace)
}

// find returns nil for a key that is not set. The keys of [DEFAULT] count in every section that the file has.
func (s sections) find(section, key string) *option {
	if s[section] == nil {
		return nil
	}
	if own := s[section][key]; own != nil {
		return own
	}
	return s["DEFAULT"][key]
}

// parseSections returns what it has read so far even with an error, which never quotes the file.
func parseSections(text string) (sections, error) {
	parser := sectionParser{sections: sections{}}
	for line := range strings.Lines(text) {
		parser.line++
		if err := parser.readLine(line); err != nil {
			return parser.sections, fmt.Errorf("line %d: %w", parser.line, err)
		}
	}
	return parser.sections, nil
}

type sectionParser struct {
	sections sections
	line     int
	// section and option are the latest of each, or nil.
	section map[string]*option
	option  *option
}

func (p *sectionParser) readLine(line string) error {
	content := strings.TrimSpace(line)
	if strings.HasPrefix(content, "#") || strings.HasPrefix(content, ";") {
		return nil
	}
	content = withoutInlineComment(content)
	indent := len(line) - len(strings.TrimLeftFunc(line, unicode.IsSpace))
	closingBracket := strings.LastIndexByte(content, ']')
	switch {
	case p.option != nil && (content == "" || indent > p.option.indent):
		p.option.lines = append(p.option.lines, content)
		return nil
	case content == "":
		return nil
	case content[0] == '[' && closingBracket > 1:
		return p.startSection(content[1:closingBracket])
	}
	return p.startOption(content, indent)
}

// withoutInlineComment cuts at a `;` that follows a space. A `#` there is part of the value.
func withoutInlineComment(content string) string {
	previous := rune(0)
	for i, character := range content {
		if character == ';' && unicode.IsSpace(previous) {
			return strings.TrimSpace(content[:i])
		}
		previous = character
	}
	return content
}

func (p *sectionParser) startSection(name string) error {
	if p.sections[name] == nil {
		p.sections[name] = map[string]*option{}
	} else if name != "DEFAULT" {
		return errors.New("this section is there twice")
	}
	p.section, p.option = p.sections[name], nil
	return nil
}

func (p *sectionParser) startOption(content string, indent int) error {
	if p.section == nil {
		return errors.New("expected a section such as [defaults]")
	}
	delimiter := strings.IndexAny(content, "=:")
	if delimiter < 1 {
		return errors.New("expected KEY = VALUE")
	}
	key := strings.ToLower(strings.TrimSpace(content[:delimiter]))
	if p.section[key] != nil {
		return errors.New("this key is there twice in its section")
	}
	p.option = &option{line: p.line, indent: indent, lines: []string{strings.TrimSpace(content[delimiter+1:])}}
	p.section[key] = p.option
	return nil
}
