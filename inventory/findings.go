package inventory

import (
	"fmt"
	"slices"
	"strings"
)

// Finding is one thing that is wrong with an inventory, or worth a look.
type Finding struct {
	// Code names the kind of finding, for programs.
	Code string `json:"code"`
	// Subject is the host, group, rule, source or file concerned.
	Subject string `json:"subject"`
	// Message says what is wrong, and on further lines what to do.
	Message string `json:"message"`
	// Advice marks a finding that need not stop a deployment.
	Advice bool `json:"-"`
}

// problem returns a finding that fails a check. The lines say what is wrong, and then what to do.
func problem(code, subject string, lines ...string) Finding {
	return Finding{Code: code, Subject: subject, Message: strings.Join(lines, "\n")}
}

// advice is like problem, for a finding that fails no check.
func advice(code, subject string, lines ...string) Finding {
	finding := problem(code, subject, lines...)
	finding.Advice = true
	return finding
}

// at starts the message with the place in the config, if that is known.
func (f Finding) at(origin string) Finding {
	if origin != "" {
		f.Message = origin + ": " + f.Message
	}
	return f
}

// appendNew appends a finding unless the list has it.
func appendNew(findings []Finding, finding Finding) []Finding {
	if slices.Contains(findings, finding) {
		return findings
	}
	return append(findings, finding)
}

// located starts an error with the place in the config, if that is known.
func located(origin string, err error) error {
	if origin == "" {
		return err
	}
	return fmt.Errorf("%s: %w", origin, err)
}

// listSome joins the first few of a list, for a message.
func listSome(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

func listHosts(hosts []*Host) string {
	if len(hosts) == 0 {
		return "no hosts"
	}
	return listSome(hostNames(hosts), 5)
}

func hostNames(hosts []*Host) []string {
	names := make([]string, len(hosts))
	for i, h := range hosts {
		names[i] = h.Name
	}
	return names
}

func groupNames(groups []*Group) []string {
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = g.Name
	}
	return names
}
