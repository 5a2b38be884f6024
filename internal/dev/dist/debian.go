package main

import "fmt"

const control = `Package: tf-inventory
Version: %s
Architecture: %s
Maintainer: The tf-inventory authors
Installed-Size: %d
Suggests: ansible-core, openssh-client
Section: admin
Priority: optional
Description: Ansible dynamic inventory from Terraform or OpenTofu state
 Finds the machines in a local or remote state, gives each its address
 and groups them by their labels, so that no hosts file needs keeping.
`

// debianPackage writes the format itself, so that a release needs no Debian tools.
func debianPackage(version, arch string, contents []file) ([]byte, error) {
	var installed []file
	size := 0
	for _, f := range contents {
		switch f.path {
		case "tf-inventory":
			f.path = "bin/tf-inventory"
		case manPage:
			f.path, f.data = "share/man/man1/tf-inventory.1.gz", compress(f.data)
		case bashCompletion:
			f.path = "share/bash-completion/completions/tf-inventory"
		case zshCompletion:
			f.path = "share/zsh/vendor-completions/_tf-inventory"
		case "LICENSE":
			f.path = "share/doc/tf-inventory/copyright"
		default:
			f.path = "share/doc/tf-inventory/" + f.path
		}
		installed, size = append(installed, f), size+len(f.data)
	}
	data, err := tarball(under("./usr/", installed))
	if err != nil {
		return nil, err
	}
	metadata, err := tarball([]file{{"./control", 0o644, fmt.Appendf(nil, control, version, arch, size>>10+1)}})
	if err != nil {
		return nil, err
	}
	out := []byte("!<arch>\n")
	members := []file{
		{"debian-binary", 0o644, []byte("2.0\n")}, {"control.tar.gz", 0o644, metadata}, {"data.tar.gz", 0o644, data},
	}
	for _, member := range members {
		out = fmt.Appendf(out, "%-16s%-12d%-6d%-6d%-8o%-10d`\n%s", member.path, timestamp, 0, 0, 0o100000|member.mode,
			len(member.data), member.data)
		if len(member.data)%2 == 1 {
			out = append(out, '\n')
		}
	}
	return out, nil
}
