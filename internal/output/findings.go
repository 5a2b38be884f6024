package output

import (
	"bufio"
	"encoding/json"
	"fmt"
	"strings"

	"tf-inventory/internal/terminal"
	"tf-inventory/inventory"
)

// Report is the result of --check.
type Report struct {
	OK       bool                `json:"ok"`
	Hosts    int                 `json:"hosts"`
	Problems []inventory.Finding `json:"problems"`
	Advice   []inventory.Finding `json:"advice"`
}

// NewReport separates what fails the check from what is only advice.
func NewReport(hosts int, findings []inventory.Finding) Report {
	r := Report{Hosts: hosts, Problems: []inventory.Finding{}, Advice: []inventory.Finding{}}
	for _, f := range findings {
		if f.Advice {
			r.Advice = append(r.Advice, f)
		} else {
			r.Problems = append(r.Problems, f)
		}
	}
	r.OK = len(r.Problems) == 0
	return r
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
