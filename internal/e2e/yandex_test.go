package e2e

import "testing"

func TestYandexExampleGraph(t *testing.T) {
	eachAnsible(t, func(s *sandbox) {
		s.copyExample("yandex")
		s.contains(s.in("ansible").run("ansible-inventory", "--graph"),
			"@role_web:\n  |  |--frontend-proxy\n", "@role_database:\n  |  |--backend-db\n", "@env_production:\n")
	})
}
