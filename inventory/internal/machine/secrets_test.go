package machine

import (
	"testing"
)

func TestAppendAttributes(t *testing.T) {
	m := find(t, resource("aws_instance.a", `{"ami": "a", "user_data": "s1", "env": ["s2"],
		"marked": "s3", "list": [1, "s4"],
		"os": [{"user": "u", "env": "prod", "admin_password": "s5"}], "tags": {"token": "label"}}`,
		"marked", "list.1"))[0]
	for _, c := range []struct {
		names []string
		all   bool
		want  string
	}{
		{nil, true, `{"ami":"a","list":[1,null],"os":[{"user":"u","env":"prod"}],"tags":{"token":"label"}}`},
		{[]string{"user_data", "marked", "absent"}, false, `{"user_data":"s1"}`},
		{[]string{"os"}, true,
			`{"ami":"a","list":[1,null],"os":[{"user":"u","env":"prod","admin_password":"s5"}],` +
				`"tags":{"token":"label"}}`},
	} {
		if got := string(m.AppendAttributes(nil, c.names, c.all)); got != c.want {
			t.Errorf("%v, %t:\n got %s\nwant %s", c.names, c.all, got, c.want)
		}
	}
}
