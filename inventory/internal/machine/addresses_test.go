package machine

import "testing"

func TestUsableAddress(t *testing.T) {
	for _, c := range []struct {
		filter     addressFilter
		text, want string
	}{
		{anyAddress, " 10.0.0.1/24\n", "10.0.0.1"},
		{anyAddress, "[2001:db8::1]", "2001:db8::1"},
		{anyAddress, "[2001:db8::1]/64", "2001:db8::1"},
		{anyAddress, "::ffff:10.0.0.1", "10.0.0.1"},
		{anyAddress, "web.example.com", "web.example.com"},
		{anyAddress, "127.0.0.1", "127.0.0.1"},
		{anyAddress, "0.0.0.0", ""},
		{anyAddress, "169.254.1.1", ""},
		{anyAddress, "2001:db8::1%eth0", ""},
		{anyAddress, "224.0.0.1", ""},
		{anyAddress, "300.1.1.1", ""},
		{anyAddress, "10.0.0.1/x", ""},
		{anyAddress, "true", ""},
		{anyAddress, "1e3", ""},
		{anyAddress, "-oProxyCommand=x", ""},
		{remoteIPOnly, "127.0.0.1", ""},
		{remoteIPOnly, "dhcp", ""},
		{publicRangeOnly, "203.0.113.1", "203.0.113.1"},
		{publicRangeOnly, "100.64.0.1", ""},
		{privateRangeOnly, "192.168.1.1", "192.168.1.1"},
		{privateRangeOnly, "203.0.113.1", ""},
	} {
		if got, _ := c.filter.usable(c.text); got != c.want {
			t.Errorf("filter %d, %q: got %q, want %q", c.filter, c.text, got, c.want)
		}
	}
}
