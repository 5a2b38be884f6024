package machine

import (
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"

	"tf-inventory/internal/rawjson"
	"tf-inventory/inventory/internal/machine/table"
)

// KeyIdentity returns text that is the same for the life of one machine, and differs after its recreation and between
// machines. It is "" if the state gives no id. It may hold sensitive values, so hash it before it is stored or shown.
func (m *Machine) KeyIdentity() string {
	if m.kind == nil {
		return ""
	}
	all := m.allAttributes()
	idProbes := m.kind.stableID
	if len(idProbes) == 0 {
		idProbes = m.kind.facts[ID]
	}
	id, _ := firstText(idProbes, all, unlessBlank)
	generation, _ := firstText(m.kind.generation, all, unlessBlank)
	// An address passes to other machines, so it is no id even if the resource calls it one.
	if id == "" || isIP(id) || id == rawjson.Unknown || generation == rawjson.Unknown {
		return ""
	}
	// Two clouds can give the same number. Azure's ids and MAC addresses change their case between reads.
	provider, _, _ := strings.Cut(m.Resource.Type, "_")
	if len(m.kind.generation) > 0 {
		return strings.ToLower(provider + " " + id + " " + generation)
	}
	return provider + " " + id
}

// HostKeys returns the public host keys that the state has for the machine, each as "TYPE BASE64". They are those that
// cloud-init is given, or that the cloud reports. Being public, they are read from sensitive attributes too.
func (m *Machine) HostKeys() []string {
	if m.kind == nil {
		return nil
	}
	all := m.allAttributes()
	userData := slices.Concat(allTexts(m.kind.userData, all), allTexts(m.kind.otherUserData, all))
	for _, document := range m.joinedDocument(table.UserData, all) {
		userData = append(userData, document.text)
	}
	lines := allTexts(m.kind.hostKeys, all)
	for _, text := range userData {
		for _, config := range cloudConfigsIn(text) {
			lines = append(lines, publicHostKeyLines(config)...)
		}
	}
	var keys []string
	for _, line := range lines {
		if key := publicKey(line); key != "" && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// publicHostKeyLines returns the values of ssh_keys.rsa_public and its like.
func publicHostKeyLines(cloudConfig string) []string {
	if !strings.Contains(cloudConfig, "ssh_keys") {
		return nil // Most have none, and parsing takes long.
	}
	document := yamlToJSON(cloudConfig)
	if document == "" {
		// A Jinja template is not YAML as a whole, but this part of it may be.
		document = yamlToJSON(topLevelEntry(cloudConfig, "ssh_keys"))
	}
	var lines []string
	for name, value := range rawjson.Members(rawjson.Get(document, "ssh_keys")) {
		if strings.HasSuffix(name, "_public") {
			lines = append(lines, rawjson.Unquote(value))
		}
	}
	return lines
}

// publicKey writes a key anew from its parsed form, so that nothing else in the text can come along. It returns "" for
// what is no public key.
func publicKey(line string) string {
	key, _, _, _, err := ssh.ParseAuthorizedKey([]byte(line))
	if err != nil {
		return ""
	}
	if _, isCertificate := key.(*ssh.Certificate); isCertificate {
		return ""
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key)))
}
