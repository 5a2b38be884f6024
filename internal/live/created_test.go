package live

import (
	"encoding/xml"
	"testing"
)

func TestAnEC2MachineIsAsOldAsItsFirstInterface(t *testing.T) {
	const answer = `<item><launchTime>2026-05-01T00:00:00.000Z</launchTime><networkInterfaceSet>
<item><attachment><deviceIndex>1</deviceIndex><attachTime>2026-03-01T00:00:00.000Z</attachTime></attachment></item>
<item><attachment><deviceIndex>0</deviceIndex><attachTime>2026-01-01T00:00:00.000Z</attachTime></attachment></item>
</networkInterfaceSet></item>`
	var instance ec2Instance
	if err := xml.Unmarshal([]byte(answer), &instance); err != nil {
		t.Fatal(err)
	}
	if got := whereItIs(instance, "")["created_at"]; got != `"2026-01-01T00:00:00.000Z"` {
		t.Errorf("created_at is %s", got)
	}
}
