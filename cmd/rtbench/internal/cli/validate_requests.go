package cli

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/pipeline"
	"github.com/rtbench/rtbench/internal/frame"
)

// A requestBook holds the text of the requests that responses are checked against.
type requestBook struct {
	byID  map[string][]byte
	last  []byte
	count int
}

// find returns the request with an ID, or nil. A lone request answers for any
// ID, so that a mismatch does not hide a response's other faults.
func (b *requestBook) find(id string) []byte {
	if b.count == 1 {
		return b.last
	}
	return b.byID[id]
}

// readRequestBook passes over responses, so that a mixed log can be its own book.
func readRequestBook(j *job, path string) (*requestBook, error) {
	book := &requestBook{byID: map[string][]byte{}}
	err := j.read([]string{path}, func(file string) pipeline.Worker {
		documents := j.newDocuments()
		documents.kind = kindAuto
		return &bookWorker{job: j, file: file, documents: documents, book: book}
	})
	switch {
	case err != nil:
		return nil, err
	case j.unreadable:
		return nil, &exitError{status: exitTrouble}
	case book.count == 0:
		return nil, &exitError{exitTrouble, fmt.Errorf("--request: %q holds no bid request", path)}
	case book.count > len(book.byID):
		j.diagnose("%s: %d requests have only %d IDs; of those that share one, the last counts", path, book.count, len(book.byID))
	}
	return book, nil
}

type bookWorker struct {
	*job
	file      string
	documents *documents
	book      *requestBook
	batch     []bookEntry
}

type bookEntry struct {
	id   string
	text []byte
}

func (w *bookWorker) Work(rec frame.Record, out *pipeline.Output) {
	w.documents.each(rec, func(rec frame.Record, doc document, err error) {
		if err != nil {
			w.reject(out, w.file, rec, err)
		} else if doc.request != nil {
			w.batch = append(w.batch, bookEntry{strings.Clone(doc.request.ID), bytes.Clone(rec.Text)})
		}
	})
}

func (w *bookWorker) Commit() {
	for _, e := range w.batch {
		w.book.byID[e.id], w.book.last = e.text, e.text
	}
	w.book.count += len(w.batch)
	w.batch = w.batch[:0]
}
