package machine

import (
	"cmp"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/secret"
	"tf-inventory/inventory/internal/machine/table"
)

// readFacts fills in every fact. Names and addresses are read even if they are sensitive: there is no host without.
func (m *Machine) readFacts(logins *loginCache) {
	k, all := m.kind, m.allAttributes()
	if k.unless != nil {
		if holds, err := k.unless.Bool(all); err == nil && holds {
			m.SkipReason = k.row.UnlessReason
		}
	}
	m.Name, m.nameOrigin = firstText(k.facts[Name], all, unlessBlank)
	m.readFQDN(all)
	m.readAddresses(all)
	m.readVisibleFacts(logins)
	if m.unredacted != "" {
		m.HiddenLabels = max(0, len(k.findLabels(all))+len(k.findTags(all))-len(m.Labels)-len(m.Tags))
		m.HidesZone = m.Zone == "" && allTexts(k.facts[Zone], all) != nil
		m.HidesStatus = m.Status == "" && allTexts(k.facts[Status], all) != nil
	}
}

// readVisibleFacts reads the facts that a sensitive mark hides.
func (m *Machine) readVisibleFacts(logins *loginCache) {
	k, visible := m.kind, &m.Attributes
	m.ID, _ = firstText(k.facts[ID], visible, unlessBlank)
	m.Zone, _ = firstText(k.facts[Zone], visible, unlessBlank)
	m.Status, _ = firstText(k.facts[Status], visible, k.commonStatus)
	m.Created, _ = firstText(k.facts[Created], visible, inUTC)
	m.Labels = k.findLabels(visible)
	m.Tags = k.findTags(visible)
	m.User = m.findUser(logins)
	m.OS = m.findOS()
}

func (m *Machine) findUser(logins *loginCache) string {
	k, visible := m.kind, &m.Attributes
	user, _ := firstText(k.facts[User], visible, plainLogin)
	if user != "" || k.isAmended(User) {
		return user
	}
	if user = m.loginIn(k.userData, logins); user != "" {
		return user
	}
	if name := m.loginIn(k.defaultUsersKeys, logins); name != "" {
		return defaultUser(m.firstVisible(m.joined(OS, visible), distributionIn), name)
	}
	return m.firstVisible(m.joinedDocument(table.UserData, visible), logins.find)
}

// loginIn returns the first login that the user data suggests.
func (m *Machine) loginIn(userData []probe, logins *loginCache) (user string) {
	for i := 0; i < len(userData) && user == ""; i++ {
		userData[i].each(&m.Attributes, func(raw string) { user = cmp.Or(user, logins.findIn(raw)) })
		if user != "" && slices.Contains(m.kind.row.NotWithOSLogin, userData[i].source) && m.hasOSLogin() {
			user = ""
		}
	}
	return user
}

// hasOSLogin reports whether the cloud's accounts log in to the machine, and not the users of its metadata.
func (m *Machine) hasOSLogin() bool {
	metadata, _ := m.Attributes.Lookup("metadata")
	// Metadata is long and seldom has the key, and a search is quicker than reading it.
	const key = "enable-oslogin"
	return strings.Contains(metadata, key) && strings.EqualFold(rawjson.Text(rawjson.Get(metadata, key)), "true")
}

func (m *Machine) findOS() string {
	os, _ := firstText(m.kind.facts[OS], &m.Attributes, osNamedIn)
	if os != "" || m.kind.isAmended(OS) {
		return os
	}
	return m.firstVisible(m.joined(OS, &m.Attributes), osNamedIn)
}

// firstVisible returns the first fact that read finds in other resources' values, unless those mark it sensitive.
func (m *Machine) firstVisible(values []sourcedValue, read func(text string) string) string {
	for _, value := range values {
		if value.sensitive && !m.isRevealed {
			m.hidesJoinedValue = true
		} else if fact := read(value.text); fact != "" {
			return fact
		}
	}
	return ""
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
	case "running", "active", "on", "started", "poweredon", "true":
		return "running"
	case "stopped", "off", "shutoff", "offline", "poweredoff", "false":
		return "stopped"
	}
	if slices.Contains(k.row.RunningWords, word) {
		return "running"
	}
	if slices.Contains(k.row.StoppedWords, word) {
		return "stopped"
	}
	return word
}

// findLabels gives the one label rawjson.Unknown if a plan does not know them.
func (k *kind) findLabels(attributes *rawjson.Index) []Label {
	var unknown []Label
	for i := range k.facts[Labels] {
		raw := k.facts[Labels][i].first(attributes)
		if labels := k.readLabels(raw); len(labels) > 0 {
			return labels
		}
		if raw == unknownJSON {
			unknown = []Label{{rawjson.Unknown, rawjson.Unknown}}
		}
	}
	return unknown
}

// readLabels takes a map or a list of pairs, and returns the labels in the order of their keys.
func (k *kind) readLabels(raw string) []Label {
	if raw == rawjson.Sensitive {
		return nil
	}
	var buffer [16]Label
	labels := buffer[:0]
	dropSecrets := k.row.LabelsAreMetadata && !k.isAmended(Labels)
	add := func(key, value string) {
		isScalar := rawjson.IsString(value) || rawjson.Text(value) != ""
		if key != "" && isScalar && (!dropSecrets || secret.MayShowKey(key)) {
			labels = append(labels, Label{key, rawjson.Text(value)})
		}
	}
	for key, value := range rawjson.Members(raw) {
		add(key, value)
	}
	for pair := range rawjson.Elements(raw) {
		key := cmp.Or(rawjson.Get(pair, "key"), rawjson.Get(pair, "label"), rawjson.Get(pair, "name"))
		add(rawjson.Text(key), rawjson.Get(pair, "value"))
	}
	slices.SortStableFunc(labels, func(a, b Label) int { return cmp.Compare(a.Key, b.Key) })
	labels = slices.CompactFunc(labels, func(a, b Label) bool { return a.Key == b.Key })
	return append([]Label(nil), labels...)
}

func (k *kind) findTags(attributes *rawjson.Index) []string {
	for i := range k.facts[Tags] {
		if tags := readTags(k.facts[Tags][i].first(attributes)); len(tags) > 0 {
			return tags
		}
	}
	return nil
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
