package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/pipeline"
	"github.com/rtbench/rtbench/internal/frame"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/openrtb"
)

type fmtFlags struct {
	logFlags
	compact, redact      bool
	dropExt, dropUnknown bool
	version              string
}

func newFmtCommand() *cobra.Command {
	var f fmtFlags
	cmd := &cobra.Command{
		Use:   "fmt [FILE...]",
		Short: "Print records repaired and normalised, optionally redacted or converted",
		Long: `Fmt prints each request or response in its repaired, normalised form: the spec's
types and key order, with ext and unknown keys kept.

--redact removes user and device IDs, EIDs and user data, truncates IP addresses
and coarsens geo, also under their usual names in ext. Only --drop-ext and
--drop-unknown catch an identifier under a vendor's own name.

--to moves GDPR, consent, US privacy, GPP, EIDs, supply chain and rewarded between
their 2.5 places in ext and their 2.6 fields.

These four options change requests only.` + inputHelp + statusHelp,
		Example: `  rtbench fmt request.json
  rtbench fmt --compact --to 2.6 requests.jsonl.gz > normalised.jsonl
  rtbench fmt --compact --redact --drop-ext --drop-unknown requests.jsonl > shareable.jsonl`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.BoolVarP(&f.compact, "compact", "c", false, "print each record on one line")
	addChoice(cmd, &f.version, "to", "convert requests to this version of OpenRTB", "2.5", "2.6")
	flags.BoolVar(&f.redact, "redact", false, "remove personal data from requests")
	flags.BoolVar(&f.dropExt, "drop-ext", false, "remove every ext from requests")
	flags.BoolVar(&f.dropUnknown, "drop-unknown", false, "remove keys that the spec lacks from requests")
	f.addDecodingTo(cmd)
	return cmd
}

func (f *fmtFlags) run(cmd *cobra.Command, paths []string) error {
	j, err := f.newJob(cmd)
	if err != nil {
		return err
	}
	var policy openrtb.RedactPolicy
	if f.redact {
		policy = openrtb.DefaultRedactPolicy()
	}
	policy.DropExt, policy.DropUnknown = f.dropExt, f.dropUnknown
	return j.outcome(j.read(paths, func(file string) pipeline.Worker {
		return &fmtWorker{job: j, file: file, documents: j.newDocuments(), policy: policy, version: f.version, compact: f.compact}
	}))
}

type fmtWorker struct {
	*job
	file      string
	documents *documents
	policy    openrtb.RedactPolicy
	version   string
	compact   bool
	encoded   []byte
}

func (w *fmtWorker) Work(rec frame.Record, out *pipeline.Output) {
	w.documents.each(rec, func(rec frame.Record, doc document, err error) {
		if err == nil && doc.request != nil {
			if err := w.edit(doc.request); err != nil {
				w.reject(out, w.file, rec, errors.New("printed, but not fully converted: "+strings.ReplaceAll(err.Error(), "\n", "; ")))
			}
			w.encoded, err = doc.request.AppendJSON(w.encoded[:0])
		} else if err == nil {
			w.encoded, err = doc.response.AppendJSON(w.encoded[:0])
		}
		if err != nil {
			w.reject(out, w.file, rec, err)
			return
		}
		if w.compact {
			out.Data = append(append(out.Data, w.encoded...), '\n')
		} else {
			indent(out, w.encoded)
		}
	})
}

func (*fmtWorker) Commit() {}

// edit redacts between the two conversions. Raising comes first so that
// --drop-ext spares what has a 2.6 field, and lowering last so that it spares
// what that puts in ext.
func (w *fmtWorker) edit(req *openrtb.BidRequest) (err error) {
	if w.version == "2.6" || w.version == "2.5" && w.policy.DropExt {
		err = openrtb.ConvertTo26(req)
	}
	if w.policy != (openrtb.RedactPolicy{}) {
		openrtb.Redact(req, w.policy)
	}
	if w.version == "2.5" {
		err = errors.Join(err, openrtb.ConvertTo25(req))
	}
	return err
}

// indent writes valid, compact JSON over several lines. That can make a record a
// hundred times longer, so unlike json.Indent it spills as it goes.
func indent(out *pipeline.Output, text []byte) {
	start, depth := 0, 0
	copyTo := func(end int) {
		out.Data, start = append(out.Data, text[start:end]...), end
	}
	breakLine := func(at int) {
		copyTo(at)
		out.Data = append(out.Data, '\n')
		out.Spill()
		for range depth {
			out.Data = append(out.Data, ' ', ' ')
		}
	}
	opened := false // the last token opened an object or array
	for i := 0; i < len(text); i++ {
		c := text[i]
		closes := c == '}' || c == ']'
		if closes {
			depth--
		}
		if opened != closes {
			breakLine(i)
		}
		if opened = c == '{' || c == '['; opened {
			depth++
		}
		switch c {
		case '"':
			i = rawjson.StringEnd(text, i) - 1
		case ',':
			breakLine(i + 1)
		case ':':
			copyTo(i + 1)
			out.Data = append(out.Data, ' ')
		}
	}
	breakLine(len(text))
}
