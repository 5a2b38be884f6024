package expr

import "testing"

func TestIPFilters(t *testing.T) {
	const mixed = "['198.51.100.7', 'db.example', '::1', '10.8.0.0/22', 'fe80::5/64', true, '', none, '10.8.1.9/22', '2001:db8::/48']"
	checkResults(t, map[string]string{
		mixed + " | ipaddr":                       `["198.51.100.7","::1","10.8.0.0/22","fe80::5/64","10.8.1.9/22","2001:db8::/48"]`,
		mixed + " | ansible.utils.ipv4":           `["198.51.100.7","10.8.0.0/22","10.8.1.9/22"]`,
		mixed + " | ansible.netcommon.ipv6":       `["::1","fe80::5/64","2001:db8::/48"]`,
		mixed + " | ipaddr('address')":            `["198.51.100.7","::1","fe80::5","10.8.1.9"]`,
		mixed + " | ipaddr('host')":               `["198.51.100.7/32","::1/128","fe80::5/64","10.8.1.9/22"]`,
		mixed + " | ipaddr('host/prefix')":        `["fe80::5/64","10.8.1.9/22"]`,
		mixed + " | ipaddr('net')":                `["10.8.0.0/22","2001:db8::/48"]`,
		mixed + " | ipaddr('public')":             `["198.51.100.7","2001:db8::/48"]`,
		mixed + " | ipaddr('private')":            `["10.8.0.0/22","fe80::5/64","10.8.1.9/22"]`,
		mixed + " | ipaddr('loopback')":           `["::1"]`,
		mixed + " | ipaddr('link-local')":         `["fe80::5/64"]`,
		mixed + " | ipaddr('10.0.0.0/8')":         `["10.8.0.0/22","10.8.1.9/22"]`,
		mixed + " | ipaddr('net') | ipaddr(2000)": `["2001:db8::7d0/48"]`,
		mixed + " | ipv6('size')":                 `[1,18446744073709551616,1208925819614629174706176]`,
		mixed + " | ipv4('ipv6')":                 `["::ffff:198.51.100.7/128","::ffff:10.8.0.0/118","::ffff:10.8.1.9/118"]`,
		mixed + " | ipv6('ipv4')":                 `["0.0.0.1/32"]`,
		mixed + " | ipwrap":                       `["198.51.100.7","db.example","[::1]","10.8.0.0/22","[fe80::5]/64",true,"",null,"10.8.1.9/22","[2001:db8::]/48"]`,

		"['dhcp', '10.0.0.256', '10.0.0.1/33', 'fe80::1%eth0', 0, '10.0.0.1/255.0.255.0'] | map('ipaddr')": `[false,false,false,false,false,false]`,
		"[167772161, '167772161/8', 2 ** 32] | map('ipaddr')":                                              `["10.0.0.1","10.0.0.1/8","::1:0:0"]`,
		"['10.0.0.9/255.255.255.0', '10.0.0.9/0.0.0.255'] | ipaddr('cidr')":                                `["10.0.0.9/24","10.0.0.9/24"]`,

		"'::1' | ipv4":                      `false`,
		"'8.8.8.8' | ipaddr('private')":     `null`,
		"'10.0.0.0/31' | ipaddr('address')": `"10.0.0.0"`,
		"'10.0.0.1' | ipaddr('int')":        `167772161`,
		"'2001:db8::1' | ipaddr('revdns')":  `"1.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.8.b.d.0.1.0.0.2.ip6.arpa."`,
	})
	for query, want := range map[string]string{
		"address": `"10.8.1.9"`, "network": `"10.8.0.0"`, "netmask": `"255.255.252.0"`, "hostmask": `"0.0.3.255"`,
		"broadcast": `"10.8.3.255"`, "prefix": `22`, "size": `1024`, "subnet": `"10.8.0.0/22"`, "network/prefix": `"10.8.0.0/22"`,
		"first_usable": `"10.8.0.1"`, "last_usable": `"10.8.3.254"`, "range_usable": `"10.8.0.1-10.8.3.254"`, "version": `4`,
		"revdns": `"9.1.8.10.in-addr.arpa."`, "int": `"168296713/22"`, "bool": `true`, "unicast": `"10.8.1.9/22"`, "multicast": `null`,
		"1": `"10.8.0.1/22"`, "-2": `"10.8.3.254/22"`, "1024": `false`, "-1025": `false`, "10.8.1.0/24": `false`,
	} {
		checkResults(t, map[string]string{"'10.8.1.9/22' | ipaddr('" + query + "')": want})
	}
}
