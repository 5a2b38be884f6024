package yandex

import "testing"

func TestAStorageTokenGoesOnlyToYandex(t *testing.T) {
	t.Setenv("YC_ENDPOINT", "")
	t.Setenv("YC_TOKEN", "t1.made-up")
	for endpoint, want := range map[string]string{
		"https://storage.yandexcloud.net":                               "t1.made-up",
		"https://docapi.serverless.yandexcloud.net/ru-central1/b1g/etn": "t1.made-up",
		"http://docapi.serverless.yandexcloud.net":                      "",
		"https://docapi.serverless.yandexcloud.net.example.invalid":     "",
		"": "",
	} {
		if got, err := New(Settings{}).StorageToken(t.Context(), endpoint); got != want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", endpoint, got, err, want)
		}
	}
}
