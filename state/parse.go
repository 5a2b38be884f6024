package state

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unsafe"

	"tf-inventory/internal/rawjson"
	"tf-inventory/internal/userfile"
)

// DefaultMaxSize is the size limit, in bytes, of Options that name none.
const DefaultMaxSize = 1 << 30

// Options are the settings of [Parse].
type Options struct {
	// MaxSize limits the document's size in bytes, also after decompression. 0 means [DefaultMaxSize].
	MaxSize int64
	// Keys are tried in turn on a state that OpenTofu encrypted.
	Keys []Key
}

// The faults that a caller may want to handle. Match them with errors.Is.
var (
	ErrEmpty     = errors.New("the state is empty")
	ErrTruncated = errors.New("the state is cut off")
	ErrTooLarge  = errors.New("the state is too large")
	ErrEncrypted = errors.New("the state is encrypted")
	ErrWrongKey  = errors.New("the state cannot be decrypted")
)

// Parse reads a document in any supported format. It may be gzipped, in UTF-16, or encrypted with one of opts.Keys.
// The whole text is validated. The State refers to data, which must not be changed afterwards.
func Parse(data []byte, opts Options) (*State, error) {
	data, err := unpack(data, cmp.Or(opts.MaxSize, DefaultMaxSize))
	if err != nil {
		return nil, err
	}
	doc, err := scanDecrypted(data, opts.Keys)
	if err != nil {
		return nil, err
	}
	s, err := doc.read()
	if err != nil {
		return nil, err
	}
	s.Serial, _ = strconv.ParseUint(doc.members["serial"], 10, 64)
	s.Lineage = rawjson.Unquote(doc.members["lineage"])
	if err := s.normalize(); err != nil {
		return nil, err
	}
	return s, nil
}

func scanDecrypted(data []byte, keys []Key) (*document, error) {
	doc, err := scan(data)
	if err != nil || !rawjson.IsString(doc.members["encryption_version"]) {
		return doc, err
	}
	plain, err := decrypt(doc, keys)
	if err != nil {
		return nil, err
	}
	return scan(plain)
}

func unpack(data []byte, limit int64) ([]byte, error) {
	switch {
	case int64(len(data)) > limit:
		return nil, tooLarge(limit)
	case bytes.HasPrefix(data, []byte("PK")):
		return nil, errors.New("this is a binary plan file, not a state\n" +
			"convert it: terraform show -json PLANFILE > plan.json")
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		var err error
		data, err = gunzip(data, limit)
		if err != nil {
			return nil, err
		}
	}
	// Decoding copies the text. Terraform's own files need none, and a copy would double the memory that they take.
	if !bytes.HasPrefix(data, []byte("{")) {
		data = userfile.UTF8(data)
	}
	return trimWrapperLines(data), nil
}

// gunzip measures before it keeps anything, so that a small file that unpacks to a huge one takes no memory.
func gunzip(packed []byte, limit int64) ([]byte, error) {
	unpackInto := func(w io.Writer) (int64, error) {
		reader, err := gzip.NewReader(bytes.NewReader(packed))
		if err != nil {
			return 0, err
		}
		// One byte more shows that the limit is passed. max guards against an overflow.
		return io.Copy(w, io.LimitReader(reader, max(limit, limit+1)))
	}
	size, err := unpackInto(io.Discard)
	switch {
	case size > limit:
		return nil, tooLarge(limit)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("%w: the gzip data ends too early\n%s", ErrTruncated, fetchAgain)
	case err != nil:
		return nil, damaged(err.Error())
	}
	plain := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = unpackInto(plain)
	return plain.Bytes(), err
}

// document is a validated JSON object whose format is not yet known.
type document struct {
	text    []byte
	members map[string]string
	// v4 has read the `resources` list in the same pass, since it is nearly all of a large state.
	v4 *v4Reader
}

func scan(data []byte) (*document, error) {
	if len(data) == 0 {
		return nil, fmt.Errorf("%w\nif it was moved to a remote backend, name the project's directory instead; "+
			"if there is none yet, run terraform apply", ErrEmpty)
	}
	if data[0] != '{' {
		return nil, notState("it is not a JSON object")
	}
	doc := &document{text: data, members: map[string]string{}}
	scanner := rawjson.NewScanner(unsafe.String(&data[0], len(data)))
	scanner.Object(func(key string) {
		if key == "resources" && scanner.Peek() == '[' {
			doc.v4 = readV4Resources(scanner)
		} else {
			doc.members[key] = scanner.Raw()
		}
	})
	var fault *rawjson.SyntaxError
	switch {
	case !errors.As(scanner.Finish(), &fault):
		return doc, nil
	case doc.members["@module"] != "":
		return nil, errors.New("this is the log that `plan -json` or `apply -json` prints, not a state\n" +
			"save the plan with -out=FILE, then: terraform show -json FILE")
	case fault.CutOff:
		return nil, fmt.Errorf("%w: %w\n%s", ErrTruncated, fault, fetchAgain)
	}
	return nil, damaged(fault.Error())
}

func (d *document) read() (*State, error) {
	version, err := strconv.Atoi(d.members["version"])
	switch {
	case version == 4:
		return d.readV4()
	case version == 3:
		return d.readV3()
	case err == nil && d.members["serial"] != "":
		return nil, fmt.Errorf("state format version %d is not supported, only 3 and 4\n"+
			"convert it: terraform show -json > state.json", version)
	case rawjson.IsString(d.members["format_version"]):
		return d.readShown()
	case len(d.members) == 0 && d.v4 == nil:
		return nil, notState("it is an empty JSON object, " +
			"which `terraform output -json` prints when it finds no outputs")
	}
	return d.readOutputsOnly()
}

// readOutputsOnly reads what `output -json` prints.
func (d *document) readOutputsOnly() (*State, error) {
	s := &State{}
	for name, raw := range d.members {
		if rawjson.Get(raw, "value") != "" && rawjson.Get(raw, "sensitive") != "" {
			s.Outputs = append(s.Outputs, readOutput(name, raw))
		}
	}
	if d.v4 != nil || len(s.Outputs) < len(d.members) {
		return nil, notState("it is JSON, but neither a state nor what `show -json` or `output -json` prints")
	}
	return s, nil
}

func readOutputs(raw string) []Output {
	var outputs []Output
	for name, output := range rawjson.Members(raw) {
		outputs = append(outputs, readOutput(name, output))
	}
	return outputs
}

func readOutput(name, raw string) Output {
	mark := rawjson.Get(raw, "sensitive")
	return Output{Name: name, Value: rawjson.Get(raw, "value"), Sensitive: !rawjson.IsEmpty(mark) && mark != "false"}
}

const fetchAgain = "if an apply is running, wait for it; otherwise fetch the state again or restore its backup"

func damaged(reason string) error {
	return fmt.Errorf("the state is damaged: %s\n"+
		"fetch it again with `terraform state pull`, or restore its backup", reason)
}

func notState(reason string) error {
	return fmt.Errorf("not a Terraform state: %s\n"+
		"name a .tfstate file, a project's directory, or the output of `terraform state pull`", reason)
}

func tooLarge(limit int64) error {
	return fmt.Errorf("%w: the limit is %d bytes\nraise it with --max-state-size", ErrTooLarge, limit)
}
