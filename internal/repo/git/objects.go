package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

var (
	// ErrNotFound means that no object, revision or path has that name.
	ErrNotFound = errors.New("not found")
	// ErrTooLarge means that a file is over the limit that its reader gave.
	ErrTooLarge = errors.New("too large")
	// ErrMissing means that a tree refers to an object which the clone lacks.
	ErrMissing = errors.New("missing from this clone")
)

// NoLimit reads a file whatever its size.
const NoLimit = math.MaxInt64

type object struct {
	id   string
	size int64
	data []byte
}

// objectReader is one long-lived `git cat-file --batch`, started on first use.
type objectReader struct {
	command func() *exec.Cmd

	mu     sync.Mutex
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *bufio.Reader
	stderr bytes.Buffer
}

func (o *objectReader) read(name string, limit int64) (object, error) {
	if name == "" || strings.ContainsAny(name, "\n\r\x00") {
		return object{}, ErrNotFound
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := o.start(); err != nil {
		return object{}, err
	}
	var found object
	_, err := io.WriteString(o.stdin, name+"\n")
	if err == nil {
		found, err = readObject(o.stdout, limit, nil)
	}
	switch {
	case errors.Is(err, ErrTooLarge):
		o.stop() // starting again is quicker than draining a huge file
	case err != nil && !errors.Is(err, ErrNotFound):
		o.stop()
		err = brokenReader(name, err, &o.stderr)
	}
	return found, err
}

// brokenReader is the failure of a cat-file that has ended.
func brokenReader(name string, cause error, stderr *bytes.Buffer) error {
	reason := cmp.Or(strings.TrimSpace(stderr.String()), "it stopped answering: "+cause.Error())
	return &Error{Command: "cat-file " + name, ExitCode: -1, Stderr: reason}
}

func (o *objectReader) start() error {
	if o.cmd != nil {
		return nil
	}
	cmd := o.command()
	o.stderr.Reset()
	cmd.Stderr = &o.stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	o.cmd, o.stdin, o.stdout = cmd, stdin, bufio.NewReaderSize(stdout, 64<<10)
	return nil
}

func (o *objectReader) stop() {
	if o.cmd == nil {
		return
	}
	// It only reads, so how it ends says nothing.
	_ = o.stdin.Close()
	_ = o.cmd.Process.Kill()
	_ = o.cmd.Wait()
	o.cmd = nil
}

func (o *objectReader) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stop()
}

// readObject reads one answer of cat-file, into room if that is large enough.
// On ErrTooLarge the contents are still in the stream.
func readObject(from *bufio.Reader, limit int64, room []byte) (object, error) {
	header, err := from.ReadString('\n')
	if err != nil {
		return object{}, err
	}
	if strings.HasSuffix(header, " missing\n") || strings.HasSuffix(header, " ambiguous\n") {
		return object{}, ErrNotFound
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return object{}, fmt.Errorf("unexpected answer %q", header)
	}
	found := object{id: fields[0]}
	if found.size, err = strconv.ParseInt(fields[2], 10, 64); err != nil {
		return object{}, fmt.Errorf("unexpected answer %q", header)
	}
	if found.size > limit {
		return found, ErrTooLarge
	}
	data := slices.Grow(room[:0], int(found.size)+1)[:found.size+1] // a line feed follows
	if _, err := io.ReadFull(from, data); err != nil {
		return object{}, err
	}
	found.data = data[:found.size]
	return found, nil
}

// Blob returns the contents of the file with that object id, or ErrTooLarge
// where it has more than limit bytes.
func (r *Repo) Blob(id string, limit int64) ([]byte, error) {
	r.partial.provide(Entry{ID: id})
	return r.object(id, limit)
}

// BlobOr is Blob for a reader that can do without the file, as [Repo.EachBlobOr] has it.
func (r *Repo) BlobOr(file Entry, limit int64, lacking func(Entry)) ([]byte, error) {
	r.partial.provide(file)
	found, err := r.objects.read(file.ID, limit)
	if errors.Is(err, ErrNotFound) {
		lacking(file)
		return nil, ErrMissing
	}
	return found.data, r.noted(err)
}

func (r *Repo) object(id string, limit int64) ([]byte, error) {
	found, err := r.objects.read(id, limit)
	if errors.Is(err, ErrNotFound) {
		err = r.missingObject(id)
	}
	return found.data, r.noted(err)
}

// missingObject is no ErrNotFound: a damaged clone must not read as a file that
// was never written.
func (r *Repo) missingObject(id string) error {
	if refusal := r.partial.lastRefusal(); refusal != nil {
		return fmt.Errorf("object %s is %w and could not be fetched: %w", id, ErrMissing, refusal)
	}
	return fmt.Errorf("object %s is %w; fetch it again without a filter", id, ErrMissing)
}

// EachBlob streams the contents of many files to visit, in order, without a
// round trip for each. It passes over those of more than limit bytes.
// The contents are good only until visit returns.
func (r *Repo) EachBlob(ctx context.Context, files []Entry, limit int64, visit func(Entry, []byte) error) error {
	return r.EachBlobOr(ctx, files, limit, visit, nil)
}

// EachBlobOr is EachBlob for a reader that can do without some files. It tells lacking of
// each that the clone does not have, and it is then the reader's job to see that no pass comes of it.
func (r *Repo) EachBlobOr(ctx context.Context, files []Entry, limit int64, visit func(Entry, []byte) error, lacking func(Entry)) error {
	if len(files) == 0 {
		return nil
	}
	r.partial.provide(files...)
	var ids strings.Builder
	for _, file := range files {
		ids.WriteString(file.ID + "\n")
	}
	var stderr bytes.Buffer
	cmd := r.Command(ctx, "cat-file", "--batch", "--buffer")
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay = strings.NewReader(ids.String()), &stderr, time.Second
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return r.noted(err)
	}
	stop := sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	defer stop()

	stream := bufio.NewReaderSize(stdout, 64<<10)
	var room []byte
	for _, file := range files {
		found, err := readObject(stream, limit, room)
		if errors.Is(err, ErrTooLarge) {
			if _, err = io.CopyN(io.Discard, stream, found.size+1); err == nil {
				continue
			}
		}
		switch {
		case err == nil:
			room, err = found.data, visit(file, found.data)
		case errors.Is(err, ErrNotFound) && lacking != nil:
			lacking(file)
			continue
		case errors.Is(err, ErrNotFound):
			err = r.noted(r.missingObject(file.ID))
		default:
			stop()
			err = r.noted(cmp.Or(ctx.Err(), brokenReader(file.ID, err, &stderr)))
		}
		if err != nil {
			return fmt.Errorf("reading %s: %w", file.Path, err)
		}
	}
	return nil
}
