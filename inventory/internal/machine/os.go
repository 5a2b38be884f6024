package machine

import (
	"slices"
	"strings"
)

// distributions are the Linux systems whose names do not say "linux".
var distributions = strings.Fields(`ubuntu debian centos rhel redhat fedora rocky alma alpine suse opensuse sles coreos
	flatcar gentoo nixos talos vmwarephoton amzn tencentos opencloudos`)

// osNamedIn returns "linux" or "windows" if text, such as an image's name or a guest type, names just one of them.
func osNamedIn(text string) string {
	// Google's URL of an image starts with a project, whose name says nothing of the image.
	if _, name, isURL := strings.Cut(text, "/images/"); isURL {
		text = name
	}
	isLinux, isWindows := false, false
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isNoLetterOrDigit) {
		isLinux = isLinux || meansLinux(word)
		isWindows = isWindows || meansWindows(word)
	}
	switch {
	case isLinux == isWindows:
		return ""
	case isLinux:
		return "linux"
	}
	return "windows"
}

// distributionIn returns the first Linux distribution that an image's name has, or "".
func distributionIn(image string) string {
	for word := range strings.FieldsFuncSeq(strings.ToLower(image), isNoLetterOrDigit) {
		if name, _ := cutVersion(strings.TrimSuffix(word, "linux")); slices.Contains(distributions, name) {
			return name
		}
	}
	return ""
}

func isNoLetterOrDigit(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }

// cutVersion splits a word such as "ubuntu64guest" before its first digit.
func cutVersion(word string) (name, version string) {
	if i := strings.IndexAny(word, "0123456789"); i >= 0 {
		return word[:i], word[i:]
	}
	return word, ""
}

func meansLinux(word string) bool {
	name, _ := cutVersion(word)
	// l24 and l26 are Proxmox's guest types, and al2023 is Amazon Linux.
	return strings.Contains(word, "linux") || slices.Contains(distributions, strings.TrimSuffix(name, "guest")) ||
		word == "l24" || word == "l26" || word == "al2023"
}

func meansWindows(word string) bool {
	name, version := cutVersion(word)
	// w2k8 and its like are Proxmox's guest types.
	return strings.HasPrefix(word, "windows") || name == "win" && version != "" ||
		strings.HasPrefix(word, "w2k") || word == "wxp" || word == "wvista"
}
