package machine

import (
	"cmp"
	"slices"
	"strings"

	"tf-inventory/internal/expr"
	"tf-inventory/internal/rawjson"
	"tf-inventory/state"
)

func (m *Machine) readFacts(joins joinIndex, logins *loginCache) {
	k, visible := m.kind, &m.Attributes
	whole := visible
	if m.exempt != "" {
		index := rawjson.NewIndex(m.exempt)
		whole = &index
	}
	if k.isExcused != nil {
		if excused, err := k.isExcused.Bool(whole); err == nil && excused {
			m.SkipReason = k.unlessReason
		}
	}
	m.Name, m.origins[Name] = firstText(k.facts[Name], whole, unlessBlank)
	m.readAddresses(whole, joins)
	m.FQDN, _ = firstText(k.facts[FQDN], whole, unlessBlank)
	m.readVisibleFacts(logins)
	if m.exempt != "" {
		m.HiddenLabels = max(0, len(k.findLabels(whole))+len(k.findTags(whole))-len(m.Labels)-len(m.Tags))
	}
}

// readVisibleFacts reads the facts that a sensitive mark hides.
func (m *Machine) readVisibleFacts(logins *loginCache) {
	k, visible := m.kind, &m.Attributes
	m.OS, _ = firstText(k.facts[OS], visible, unlessBlank)
	m.ID, _ = firstText(k.facts[ID], visible, unlessBlank)
	m.Zone, _ = firstText(k.facts[Zone], visible, unlessBlank)
	m.Status, _ = firstText(k.facts[Status], visible, k.commonStatus)
	m.User, _ = firstText(k.facts[User], visible, plainLogin)
	for i := 0; i < len(k.userData) && m.User == ""; i++ {
		k.userData[i].each(visible, func(raw string) { m.User = cmp.Or(m.User, logins.findIn(raw)) })
	}
	m.Labels, m.Tags = k.findLabels(visible), k.findTags(visible)
}

// findLabels gives the one label state.Unknown if a plan does not know them.
func (k *kind) findLabels(attributes *rawjson.Index) []Label {
	var unknown []Label
	for i := range k.facts[Labels] {
		raw := k.facts[Labels][i].read(attributes)
		if labels := k.readLabels(raw); len(labels) > 0 {
			return labels
		} else if raw == unknownJSON {
			unknown = []Label{{state.Unknown, state.Unknown}}
		}
	}
	return unknown
}

func (k *kind) findTags(attributes *rawjson.Index) (tags []string) {
	for i := 0; i < len(k.facts[Tags]) && len(tags) == 0; i++ {
		tags = readTags(k.facts[Tags][i].read(attributes))
	}
	return tags
}

func unlessBlank(text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return text
}

func (k *kind) commonStatus(word string) string {
	word = strings.ToLower(strings.TrimSpace(word))
	switch word {
	case "running", "running_actual", "running_outdated", "active", "on", "started", "poweredon", "true":
		return "running"
	case "stopped", "off", "shutoff", "offline", "poweredoff", "false":
		return "stopped"
	}
	if slices.Contains(k.stoppedWords, word) {
		return "stopped"
	}
	return word
}

func (k *kind) readLabels(raw string) []Label {
	var buffer [16]Label
	labels := buffer[:0]
	add := func(key, value string) {
		isScalar := rawjson.IsString(value) || rawjson.Text(value) != ""
		if key != "" && isScalar && (!k.labelsAreMetadata || !carriesSecrets(key)) {
			labels = append(labels, Label{key, rawjson.Text(value)})
		}
	}
	if raw == expr.Hidden {
		return nil
	}
	for key, value := range rawjson.Members(raw) {
		add(key, value)
	}
	for pair := range rawjson.Elements(raw) {
		add(rawjson.Text(cmp.Or(rawjson.Get(pair, "key"), rawjson.Get(pair, "label"), rawjson.Get(pair, "name"))), rawjson.Get(pair, "value"))
	}
	slices.SortStableFunc(labels, func(a, b Label) int { return cmp.Compare(a.Key, b.Key) })
	return append([]Label(nil), slices.CompactFunc(labels, func(a, b Label) bool { return a.Key == b.Key })...)
}

func readTags(raw string) []string {
	if rawjson.IsString(raw) && raw != unknownJSON {
		return strings.FieldsFunc(rawjson.Unquote(raw), func(r rune) bool { return r == ',' || r == ';' || r <= ' ' })
	}
	var tags []string
	if rawjson.IsArray(raw) {
		eachText(raw, func(tag string) { tags = append(tags, tag) })
	}
	return tags
}
