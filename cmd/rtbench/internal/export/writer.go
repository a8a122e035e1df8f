package export

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
)

// Both sizes are those of Rows, before any encoding.
const (
	// Rows are gathered into chunks, since a visit to every column has a cost of its own.
	chunkBytes = 2 << 20
	// A row group stays in memory, compressed, until it is whole.
	rowGroupBytes = 192 << 20
)

// Compressions names the codecs, the default first.
var Compressions = []string{"snappy", "zstd", "gzip", "none"}

var codecs = map[string]compress.Codec{
	"snappy": &parquet.Snappy,
	"zstd":   &parquet.Zstd,
	"gzip":   &parquet.Gzip,
	"none":   &parquet.Uncompressed,
}

// Options say where and how a Writer writes.
type Options struct {
	Path        string // of the first file; see PartName for the others
	RollBytes   int64  // about the largest size of a file
	Compression string // one of Compressions
}

// PartName returns the name of file number part, counting from 1: day.parquet,
// day-00002.parquet and so on.
func PartName(path string, part int) string {
	if part == 1 {
		return path
	}
	return WithSuffix(path, fmt.Sprintf("-%05d", part))
}

// Overlap reports whether the Writers for two paths could give a file the same name.
func Overlap(a, b string) bool {
	folderA, nameA := filepath.Split(a)
	folderB, nameB := filepath.Split(b)
	infoA, errA := os.Stat(folderA + ".")
	infoB, errB := os.Stat(folderB + ".")
	return errA == nil && errB == nil && os.SameFile(infoA, infoB) && (isPartOf(nameA, nameB) || isPartOf(nameB, nameA))
}

// isPartOf reports whether name is a PartName of first.
func isPartOf(name, first string) bool {
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	part, err := strconv.Atoi(stem[strings.LastIndexByte(stem, '-')+1:])
	return name == first || err == nil && part > 1 && name == PartName(first, part)
}

// WithSuffix puts a suffix before the extension of a file's name.
func WithSuffix(path, suffix string) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + suffix + extension
}

// A Writer writes rows of one kind, in order, to a series of files. Its methods
// serve one goroutine at a time. After an error they all return that error, and
// the unfinished file is gone.
type Writer struct {
	Options
	schema *Schema

	filling      *Rows
	fillingBytes int64

	// The rest belongs to the goroutine that encodes a chunk, while there is one.
	encoder    sync.WaitGroup
	encoding   *Rows
	file       *file
	fileBytes  int64 // up to the last row group
	groupBytes int64 // of Rows in the open row group
	finished   int
	err        error
}

// NewWriter returns a Writer that has not yet touched the disk.
func NewWriter(schema *Schema, options Options) *Writer {
	return &Writer{Options: options, schema: schema, filling: new(Rows), encoding: new(Rows)}
}

// Write takes the rows and leaves them empty. An error may be that of an earlier call.
func (w *Writer) Write(rows *Rows) error {
	if rows.Len() == 0 {
		return nil
	}
	w.fillingBytes += w.filling.take(rows)
	if w.fillingBytes < min(chunkBytes, w.RollBytes/4) {
		return nil
	}
	return w.startChunk()
}

// Roll finishes the open file, so that every row written so far is on the disk
// under a final name. Later rows begin a new file.
func (w *Writer) Roll() error {
	if w.filling.Len() > 0 {
		_ = w.startChunk() // w.err keeps it
	}
	w.encoder.Wait()
	if w.err == nil && w.file != nil {
		w.check(w.finishFile())
	}
	return w.err
}

// Close is Roll, but if there was no row at all it writes a file without any.
func (w *Writer) Close() error {
	if w.Roll() == nil && w.finished == 0 {
		w.check(w.openFile())
	}
	return w.Roll()
}

// Discard removes the unfinished file, if there is one.
func (w *Writer) Discard() {
	w.encoder.Wait()
	w.discardFile()
}

// Files returns the number of finished files.
func (w *Writer) Files() int {
	w.encoder.Wait()
	return w.finished
}

func (w *Writer) startChunk() error {
	w.encoder.Wait()
	size := w.fillingBytes
	w.encoding.reset()
	w.filling, w.encoding, w.fillingBytes = w.encoding, w.filling, 0
	if w.err != nil {
		return w.err
	}
	w.encoder.Go(func() { w.check(w.encodeChunk(size)) })
	return nil
}

func (w *Writer) encodeChunk(size int64) error {
	if err := w.openFile(); err != nil {
		return err
	}
	if err := w.file.write(w.encoding); err != nil {
		return err
	}
	if w.groupBytes += size; w.groupBytes < min(rowGroupBytes, w.RollBytes) {
		return nil
	}
	fileBytes, err := w.file.endRowGroup()
	if err != nil {
		return err
	}
	grewBy := fileBytes - w.fileBytes
	w.fileBytes, w.groupBytes = fileBytes, 0
	if fileBytes+grewBy > w.RollBytes { // one more such row group would not fit
		return w.finishFile()
	}
	return nil
}

func (w *Writer) openFile() (err error) {
	if w.file == nil {
		w.file, err = createFile(PartName(w.Path, w.finished+1), w.schema, codecs[w.Compression])
		w.fileBytes, w.groupBytes = 0, 0
	}
	return err
}

func (w *Writer) finishFile() error {
	if err := w.file.finish(); err != nil {
		return err
	}
	w.file = nil
	w.finished++
	return nil
}

func (w *Writer) discardFile() {
	if w.file != nil {
		w.file.discard()
		w.file = nil
	}
}

func (w *Writer) check(err error) {
	if err != nil {
		w.err = fmt.Errorf("%s: %w", PartName(w.Path, w.finished+1), err)
		w.discardFile()
	}
}
