package secret

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"tf-inventory/internal/suggest"
)

// nameKind is what the name of a variable, an output or a key says about its value.
type nameKind int

const (
	plainName nameKind = iota
	// secretName is one such as db_password.
	secretName
	// userDataName is one such as user_data or startup-script. A script for the first boot often sets passwords.
	userDataName
	// keyName is one such as api_gateway_key or state_key, where only the value tells a secret from a name.
	keyName
	// referenceName is one such as private_key_file or secret_ids, which tells about a secret and holds none.
	referenceName
)

var (
	// A name is a secret's if one of secretParts stands anywhere in it, or one of secretWords is a word of it.
	secretParts = strings.Fields(`password passwd passphrase secret token credential privatekey apikey accesskey
		authkey encryptionkey licensekey connectionstring kubeconfig`)
	secretWords = []string{"pass", "pwd", "pw", "psk"}
	// variableParts are further parts, which count in the names that users choose.
	variableParts = strings.Fields(`rootpw adminpw bindpw dbpass rootpass adminpass privkey encryptkey gossipkey
		sharedkey unsealkey clientkeydata keymaterial rawkey productkey authstring redisauth basicauth snmpcommunity`)
	variableWords = []string{"creds", "bearer"}
	// secretKeys are the words before "key" that make it a secret, whatever its value looks like.
	secretKeys    = strings.Fields("master signing jwt session hmac account subscription")
	userDataParts = strings.Fields(`userdata customdata vendordata cloudinit cloudconfig startupscript stackscript
		shutdownscript ignition sysprep unattend`)
	// harmlessParts only happen to contain one of the parts above.
	harmlessParts = strings.NewReplacer("tokeniz", "", "secretar", "", "passwordless", "", "httptokens", "")
	// references are the last words, in the singular, of the names that tell about a secret.
	references = strings.Fields(`file filename path dir directory id arn name url uri endpoint version length ttl
		enabled authentication ip address host hostname fqdn port region zone location bucket table prefix policy role
		type algorithm fingerprint day hour minute second age count size expiry expiration lifetime at issuer audience
		user username command cmd storage namespace provider backend engine mount alias iso parameter`)
	links  = []string{"by", "per", "for", "of"}
	owners = []string{"user", "role", "host"}
	// identifiers end the name of a map that holds no secret, though a machine in it may be called token-api.
	identifiers = []string{"ids", "arns", "fqdns", "hostnames"}
	// publicWords make a key one that anybody may see.
	publicWords = []string{"public", "pub", "publishable", "site"}
)

func kindOf(name string) nameKind {
	words := suggest.Words(name)
	joined := harmlessParts.Replace(strings.Join(words, ""))
	kind := plainName
	switch {
	case strings.Contains(joined, "approlesecretid"): // Vault's name for the password of an AppRole.
		return secretName
	case suggest.EndsInWord(name, []string{"key"}) && lo.Some(words, publicWords):
		return plainName
	case suggest.EndsInWord(name, []string{"key"}) && lo.Some(words, secretKeys):
		return secretName
	case hasPart(joined, secretParts) || hasPart(joined, variableParts),
		lo.Some(words, secretWords) || lo.Some(words, variableWords):
		kind = secretName
	case hasPart(joined, userDataParts):
		kind = userDataName
	case suggest.EndsInWord(name, []string{"key", "salt", "auth"}):
		return keyName
	case suggest.EndsInWord(name, identifiers):
		return referenceName
	}
	if kind != plainName && isReference(words) {
		return referenceName
	}
	return kind
}

// isReference reports whether the words of a secret's name only tell about it. In passwords_by_user and in
// password_db_user, the last word says whose they are.
func isReference(words []string) bool {
	if link := slices.IndexFunc(words, func(word string) bool { return slices.Contains(links, word) }); link > 0 {
		words = words[:link]
	}
	name := strings.Join(words, " ")
	isOwner := strings.HasPrefix(name, "password") && suggest.EndsInWord(name, owners)
	return !isOwner && suggest.EndsInWord(name, references)
}

func hasPart(name string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(name, part) })
}
