package machine

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"

	"tf-inventory/internal/rawjson"
)

// Clouds allow some tens of KiB of user data. These limits only stop a state that is made to unpack without end.
const (
	maxUnpackedUserData = 4 << 20
	maxUserDataLayers   = 8
)

// cloudConfigsIn returns the cloud-config documents in user data, which may be wrapped in base64, gzip and MIME.
func cloudConfigsIn(userData string) []string {
	u := unpacker{budget: maxUnpackedUserData}
	u.unpack(userData, false, maxUserDataLayers)
	return u.configs
}

type unpacker struct {
	configs []string
	// budget is how many more bytes gzip may give.
	budget int64
}

// unpack takes off one layer. isConfig says that a MIME part has the type of cloud-config, and so needs no header line.
func (u *unpacker) unpack(text string, isConfig bool, layers int) {
	if layers == 0 || text == "" {
		return
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		u.unpack(string(decoded), isConfig, layers-1)
		return
	}
	if unzipped, err := gzip.NewReader(strings.NewReader(text)); err == nil {
		plain, _ := io.ReadAll(io.LimitReader(unzipped, u.budget))
		u.budget -= int64(len(plain))
		u.unpack(string(plain), isConfig, layers-1)
		return
	}
	text = trimUserData(text)
	if isConfig || isCloudConfig(text) {
		u.configs = append(u.configs, text)
		return
	}
	if message, err := mail.ReadMessage(strings.NewReader(text)); err == nil {
		u.unpackPart(message.Header.Get("Content-Type"), message.Body, layers-1)
	}
}

func (u *unpacker) unpackPart(contentType string, body io.Reader, layers int) {
	mediaType, parameters, _ := mime.ParseMediaType(contentType)
	if !strings.HasPrefix(mediaType, "multipart/") {
		text, _ := io.ReadAll(body)
		u.unpack(string(text), mediaType == "text/cloud-config", layers)
		return
	}
	parts := multipart.NewReader(body, parameters["boundary"])
	for layers > 0 {
		part, err := parts.NextPart()
		if err != nil {
			return
		}
		u.unpackPart(part.Header.Get("Content-Type"), part, layers-1)
	}
}

func trimUserData(text string) string { return strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")) }

// isCloudConfig looks for the header line. Without it cloud-init ignores the text.
func isCloudConfig(text string) bool {
	if strings.HasPrefix(text, "## template:") {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.HasPrefix(text, "#cloud-config")
}

// topLevelEntry cuts one entry out of cloud-config, whose other parts may be templates and so not YAML.
// The document may be indented as a whole, as a heredoc leaves it. So is the result then.
func topLevelEntry(cloudConfig, key string) string {
	// Terraform's jsonencode writes the document on one line, and its yamlencode quotes the keys.
	if strings.Contains(cloudConfig, "\n{\"") {
		if value := rawjson.Get(yamlToJSON(cloudConfig), key); value != "" {
			return objectOf(map[string]string{key: value})
		}
	}
	indent := indentOf(cloudConfig)
	find := func(spelt string) int { return strings.Index(cloudConfig, "\n"+indent+spelt+":") }
	start := max(find(key), find(`"`+key+`"`)) + 1
	if start == 0 {
		return ""
	}
	end := start
	for line := range strings.Lines(cloudConfig[start:]) {
		text := strings.TrimPrefix(line, indent)
		startsNextEntry := end > start && text != "" && !strings.Contains(" \t\r\n-#]}", text[:1])
		if startsNextEntry {
			break
		}
		end += len(line)
	}
	return cloudConfig[start:end]
}

// indentOf returns the spaces before a document's first entry.
func indentOf(cloudConfig string) string {
	for line := range strings.Lines(cloudConfig) {
		text := strings.TrimSpace(line)
		if text != "" && text != "---" && text[0] != '#' && text[0] != '{' {
			return line[:len(line)-len(strings.TrimLeft(line, " "))]
		}
	}
	return ""
}
