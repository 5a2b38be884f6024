package main

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"slices"
	"strings"
	"time"
)

// Where the man page and the completions are in an archive.
const (
	manPage        = "docs/tf-inventory.1"
	bashCompletion = "completions/tf-inventory.bash"
	zshCompletion  = "completions/_tf-inventory"
)

// timestamp is that of every packed file, so that an archive depends only on its content.
const timestamp = 1767225600

type file struct {
	path string
	mode int64
	data []byte
}

func under(prefix string, files []file) []file {
	moved := slices.Clone(files)
	for i := range moved {
		moved[i].path = prefix + moved[i].path
	}
	return moved
}

// tarball packs files in the order of their paths, each after its directories.
func tarball(files []file) ([]byte, error) {
	var plain bytes.Buffer
	w, made := tar.NewWriter(&plain), map[string]bool{}
	var err error
	add := func(kind byte, f file) {
		err = cmp.Or(err, w.WriteHeader(&tar.Header{
			Typeflag: kind, Name: f.path, Mode: f.mode, Size: int64(len(f.data)),
			ModTime: time.Unix(timestamp, 0), Uname: "root", Gname: "root", Format: tar.FormatGNU,
		}))
		_, writeErr := w.Write(f.data)
		err = cmp.Or(err, writeErr)
	}
	sorted := slices.SortedFunc(slices.Values(files), func(a, b file) int { return cmp.Compare(a.path, b.path) })
	for _, f := range sorted {
		dir := ""
		for part := range strings.SplitAfterSeq(f.path, "/") {
			if dir += part; dir != f.path && !made[dir] {
				made[dir] = true
				add(tar.TypeDir, file{dir, 0o755, nil})
			}
		}
		add(tar.TypeReg, f)
	}
	if err = errors.Join(err, w.Close()); err != nil {
		return nil, err
	}
	return compress(plain.Bytes()), nil
}

func compress(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data) // a Buffer cannot fail
	w.Close()
	return packed.Bytes()
}
