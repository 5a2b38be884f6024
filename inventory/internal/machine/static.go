package machine

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/yamldoc"
	"tf-inventory/inventory/internal/machine/table"
)

// static returns the addresses that a guest is told to take, for PrivateIP or IPv6.
func (s *addressSearch) static(fact Fact) []sourcedValue {
	m := s.machine
	if !m.kind.row.GuestReported || m.kind.isAmended(fact) {
		return nil
	}
	var addresses []sourcedValue
	add := func(text, origin string) {
		if address := s.take(fact, sourcedValue{text: text, origin: origin}, remoteIPOnly); address.text != "" {
			addresses = append(addresses, address)
		}
	}
	for _, p := range m.kind.static[fact] {
		p.eachText(s.attributes, func(text string) { add(text, p.source) })
	}
	config, origin := firstText(m.kind.networkConfig, s.attributes, unlessBlank)
	for _, joined := range m.joinedDocument(table.NetworkConfig, s.attributes) {
		config, origin = joined.text, joined.origin
	}
	for _, text := range networkConfigAddresses(config) {
		add(text, origin)
	}
	for _, userData := range s.ownUserData() {
		for _, netplan := range netplanFiles(userData.text) {
			for _, text := range networkConfigAddresses(netplan) {
				add(text, userData.origin)
			}
		}
	}
	return addresses
}

// ownUserData returns the user data that is meant for this machine alone.
func (s *addressSearch) ownUserData() []sourcedValue {
	documents := s.machine.joinedDocument(table.OwnUserData, s.attributes)
	for _, p := range slices.Concat(s.machine.kind.userData, s.machine.kind.otherUserData) {
		p.eachText(s.attributes, func(text string) {
			documents = append(documents, sourcedValue{text: text, origin: p.source})
		})
	}
	return documents
}

// netplanFiles returns the contents of the files that user data writes into /etc/netplan. They have the form of
// cloud-init's network config, version 2.
func netplanFiles(userData string) []string {
	const directory = "/etc/netplan/"
	var contents []string
	for _, config := range cloudConfigsIn(userData) {
		if !strings.Contains(config, directory) {
			continue
		}
		files := rawjson.Get(yamlToJSON(topLevelEntry(config, "write_files")), "write_files")
		for file := range rawjson.Elements(files) {
			content := rawjson.Unquote(rawjson.Get(file, "content"))
			if decoded, err := base64.StdEncoding.DecodeString(content); err == nil {
				content = string(decoded)
			}
			// netplan reads no file with another ending.
			path := rawjson.Unquote(rawjson.Get(file, "path"))
			if strings.HasPrefix(path, directory) && strings.HasSuffix(path, ".yaml") {
				contents = append(contents, content)
			}
		}
	}
	return contents
}

// firstKnown prefers an address that a plan knows to one that it does not.
func firstKnown(addresses []sourcedValue) (unknown sourcedValue) {
	for _, address := range addresses {
		if address.text != rawjson.Unknown {
			return address
		}
		unknown = cmp.Or(unknown, address)
	}
	return unknown
}

// networkConfigPaths lead to the addresses in versions 2 and 1 of cloud-init's network config.
var networkConfigPaths = compilePaths(table.Paths{
	"ethernets.*.addresses", "bonds.*.addresses", "bridges.*.addresses", "vlans.*.addresses",
	"config.#(type!=nameserver).subnets.#.address",
})

func networkConfigAddresses(config string) []string {
	document := yamlToJSON(config)
	network := rawjson.NewIndex(cmp.Or(rawjson.Get(document, "network"), document))
	return allTexts(networkConfigPaths, &network)
}

// yamlToJSON returns "" for text that is not YAML.
func yamlToJSON(text string) string {
	if text == "" {
		return ""
	}
	root, err := yamldoc.Parse([]byte(text))
	if err != nil || root == nil {
		return ""
	}
	document, err := yamldoc.JSON(root)
	if err != nil {
		return ""
	}
	return document
}

// replaceSharedAddresses gives their static addresses to guests that report the same address as another machine.
// A fresh clone reports the address of its template until cloud-init has run, and the state keeps that report.
func replaceSharedAddresses(machines []Machine) {
	for _, fact := range []Fact{PrivateIP, IPv6} {
		holders := map[string][]*Machine{}
		for i := range machines {
			m := &machines[i]
			address := *m.address(fact)
			if m.kind.row.GuestReported && address != "" && address != rawjson.Unknown {
				holders[address] = append(holders[address], m)
			}
		}
		for address, sharers := range holders {
			// A data source may repeat a machine, which then shares its address with nobody.
			isAnother := func(m *Machine) bool {
				return !m.Resource.Data && !sharers[0].Resource.Data || m.identity() != sharers[0].identity()
			}
			if slices.ContainsFunc(sharers[1:], isAnother) {
				for _, m := range sharers {
					m.preferStatic(fact, address)
				}
			}
		}
	}
}

func (m *Machine) preferStatic(fact Fact, shared string) {
	search := addressSearch{machine: m, attributes: m.allAttributes()}
	static := search.static(fact)
	isToldToShare := slices.ContainsFunc(static, func(address sourcedValue) bool { return address.text == shared })
	if len(static) > 0 && !isToldToShare {
		m.setAddress(fact, firstKnown(static))
	}
}
