package secret

import (
	"encoding/base64"
	"net/netip"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// pattern compiles a regular expression when it is first needed. Most runs need none of them.
func pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

const passwordName = `(password|passwd|passphrase|pwd|_pass|_pw|_psk|token|secret|` +
	`(api|secret|access|account|private)[-_]?key|key-data)`

var (
	// inline is a secret within a connection string, a command, a file's text, a header or the address of a web hook.
	// It is for text in lower case, with a zero byte for each placeholder.
	inline = pattern(
		passwordName+`=["']?[^\s\x00"'&;]`,
		`(?m:`+passwordName+`["']?(:| =) +["']?[^\s\x00"']\S*\s*$)`,
		`sshpass\s+-p`, `--(password|token)\s+["']?[^\s\x00"'-]`, `(bearer|authorization:\s*basic)\s+[^\s\x00]`,
		`\b(mysql|mariadb)\w*( .*)? -p["']?[^\s\x00"'\d]`, `\bcurl .*(-u|--user) *["']?\w+:[^\s\x00"']`,
		`https?://[\w-]{20,}(:x-oauth-basic)?@`, `^\w+/[^\s\x00]+@//`, `jdbc:oracle:\w+:\w+/[^\s\x00]+@`,
		`[?&](sig|signature|x-amz-signature|x-goog-signature)=`, `^[\w.-]+:[^\s\x00]\S*@tcp\(`,
		`hooks\.slack\.com/services/`, `/api/webhooks/`, `api\.telegram\.org/bot`,
	)
	// otherPass is a setting such as ask_pass or proxy_pass, whose value is a switch, an address or a path.
	otherPass = pattern(`_(pass|pw|psk)["']?\s*[=:]\s*["']?` +
		`((true|false|yes|no|[\w.]+:\d+)($|[\s"';,])|\w+://|unix:|/[a-z]+/)`)
	// urlWithPassword lets the password hold a slash, unless what stands before that slash is a port.
	urlWithPassword = pattern(`://[^\s/:\[]*:(\d+|(\d+[^\s\d/?#@]|[^\s\d@\x00])[^\s@]*)@`)
	// placeholder is what stands in the place of a password, in a template, a shell command or a help text.
	// A generated password may start with the same signs.
	placeholder = pattern(`(?:\{\{.*?\}\}|\$?\{[\w.:-]+\}|\$\(.*?\)|<[\w .-]+>|\$(?:[A-Z_][A-Z_\d]*|[a-z_]+|\d))` +
		`($|[\s"';&@/,)])`)
	// issued is a token whose issuer gives it a fixed start, a signed web token, or a password's hash.
	issued = pattern(
		`\b(gh[pousr]_|github_pat_|glpat-|glrt-|xox[abprs]-|hv[sb]\.|[sr]k_live_|dop_v1_|AIza|AQVN|y0_)[\w-]{16}`,
		`\b(sk-(proj|ant)-|tskey-|SWMTKN-|ya29\.)[\w-]{16}`, `\bK10[0-9a-f]{64}::`,
		`\.atlasv1\.\w`, `\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.`, `\$(2[aby]|[156y]|argon2id?|apr1)\$\S{20}`,
	)
	// location is a file's path, or the id that a cloud gives a secret or a key.
	location = pattern(
		`^(~|\.\.?|/[a-z]+|/Users|[A-Z]:)([/\\][\w.@ -]+)+$`, `^[\w./-]+\.(pem|key|json|ya?ml|p12|pfx)$`,
		`^(\.?ssh|keys?|certs?|secrets|files)/[\w./-]+$`, `^[\w./-]*id_(rsa|ecdsa|ed25519)$`,
		`^arn:aws[\w-]*:\S+$`, `^projects/[\w-]+/\S+$`, `^alias/[\w/-]+$`,
		`^https://[\w-]+\.vault\.azure\.net/[\w/-]*$`, `^e6q[a-z0-9]{17}$`, `^ocid1\.[\w.-]+$`,
	)
	// fetchCommand tells how to get a secret.
	fetchCommand = pattern(`^(aws|az|gcloud|yc|kubectl|vault|terraform|tofu) ([a-z-]+ )*(get|show|read|output)\b.*$`)
	// reference is a template that only names another variable, or one of the environment.
	reference = pattern(`^\{\{\s*([\w.]+|lookup\(['"]env['"],\s*['"]\w+['"]\))\s*\}\}$`)
	// keyBytes is at least 16 bytes in hexadecimal or in base64.
	keyBytes = pattern(`^[0-9a-f]{32,}$`, `^[\w+/-]{22,}==?$`, `^[A-Za-z0-9+]{24,}$`)
)

var secretMarkers = []string{"PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", "PuTTY-User-Key-File-", "AGE-SECRET-KEY-1"}

// shortestToken is the length below which a text is no token and no secret in base64.
const shortestToken = 20

// hasSecretForm reports whether a text is or holds a secret, whatever it is called.
func hasSecretForm(text string) bool {
	switch {
	case hasPart(text, secretMarkers) || strings.HasPrefix(text, "#cloud-config"):
		return true
	case strings.ContainsAny(text, "=: /") && holdsPassword(text):
		return true
	case len(text) < shortestToken:
		return false
	}
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && utf8.Valid(decoded) {
		return hasSecretForm(string(decoded))
	}
	return issued().MatchString(text)
}

// looksRandom tells a generated text from a name that a person chose.
func looksRandom(text string) bool {
	const shortest = 10
	hasBothCases := text != strings.ToLower(text) && text != strings.ToUpper(text)
	return len(text) >= shortest && strings.ContainsAny(text, "0123456789") &&
		(hasBothCases || keyBytes().MatchString(text))
}

// holdsPassword looks inside a URL, a connection string or a command.
func holdsPassword(text string) bool {
	if strings.ContainsAny(text, "{$<") {
		text = placeholder().ReplaceAllString(text, "\x00$1")
	}
	// The value of Ansible's flag is a path.
	text = strings.ReplaceAll(strings.ToLower(text), "--private-key=", "")
	if strings.Contains(text, "@") && urlWithPassword().MatchString(text) {
		return true
	}
	if strings.Contains(text, "_p") {
		text = otherPass().ReplaceAllString(text, " $2") // The value stays, since an address may hold a token.
	}
	return inline().MatchString(text)
}

// hasHarmlessForm reports whether a text is no secret, even under a secret's name: an address, a path, an id, the
// public half of a key, or a command that fetches the secret.
func hasHarmlessForm(text string) bool {
	_, err := netip.ParseAddr(text)
	isPublic := strings.HasPrefix(text, "ssh-") && strings.Contains(text, " AAAA") ||
		strings.HasPrefix(text, "-----BEGIN PUBLIC KEY-----") || strings.HasPrefix(text, "-----BEGIN CERTIFICATE-----")
	return err == nil || isPublic || location().MatchString(text) || fetchCommand().MatchString(text)
}
