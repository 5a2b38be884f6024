package output

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strings"

	"tf-inventory/internal/finding"
	"tf-inventory/internal/terminal"
)

// Report is the result of --check.
type Report struct {
	OK       bool         `json:"ok"`
	Hosts    int          `json:"hosts"`
	Problems finding.List `json:"problems"`
	Advice   finding.List `json:"advice"`
}

// NewReport separates what fails the check from what is only advice.
func NewReport(hosts int, findings finding.List) Report {
	problems := findings.OfLevel(finding.Warning, finding.Error)
	return Report{OK: len(problems) == 0, Hosts: hosts, Problems: problems, Advice: findings.OfLevel(finding.Advice)}
}

// Write writes the report for people.
func (r Report) Write(w *bufio.Writer, style terminal.Style) {
	for _, f := range r.Problems {
		fmt.Fprintln(w, style.Message(cell(terminal.Red, "problem:"), f.Message))
	}
	for _, f := range r.Advice {
		fmt.Fprintln(w, style.Message(cell(terminal.Yellow, "advice:"), f.Message))
	}
	verdict := style.Paint(terminal.Green, "ok:")
	if !r.OK {
		verdict = style.Paint(terminal.Red, "failed:")
	}
	fmt.Fprintf(w, "%s %s, %s\n", verdict, terminal.Count(r.Hosts, "host"), terminal.Count(len(r.Problems), "problem"))
}

// JSON writes the result of --check or --diff for programs.
func JSON[T Report | Comparison](w *bufio.Writer, result T) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(result); err != nil {
		return err
	}
	// Inside a JSON string, the \uXXXX that a terminal needs means the same character.
	_, err := w.WriteString(terminal.SafeLines(text.String(), ""))
	return err
}
