package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/document"
	"github.com/rtbench/rtbench/cmd/rtbench/internal/pipeline"
	"github.com/rtbench/rtbench/internal/rawjson"
	"github.com/rtbench/rtbench/openrtb"
)

type fmtFlags struct {
	logFlags
	redaction redactFlags
	compact   bool
	format    string
	version   string
}

func newFmtCommand() *cobra.Command {
	f := fmtFlags{format: "json"}
	cmd := &cobra.Command{
		Use:   "fmt [FILE...]",
		Short: "Print records repaired and normalised, optionally redacted or converted",
		Long: `Fmt prints each request or response in its repaired, normalised form: the spec's
types and key order, with ext and unknown keys kept. Envelopes are left behind.

--redact removes user and device IDs, EIDs and user data, truncates IP addresses
and coarsens geo, also under their usual names in ext. --share also drops all that
could hold an identifier under another name. What redaction can't vouch for is not
printed, and makes the status 1.

--to moves a request's GDPR, consent, US privacy, EIDs, supply chain and rewarded
between their 2.5 places in ext and their 2.6 fields.` + inputHelp + statusHelp,
		Example: `  rtbench fmt request.json
  rtbench fmt --compact --to 2.6 requests.jsonl.gz > normalised.jsonl
  rtbench fmt --compact --share --sample 1% requests.jsonl > shareable.jsonl
  rtbench fmt --compact --where 'device.geo.country == "DEU"' access.log`,
		RunE: f.run,
	}
	cmd.Flags().BoolVarP(&f.compact, "compact", "c", false, "print each record on one line, as --format jsonl does")
	addChoice(cmd, &f.format, "format", "form of the output", "json", "jsonl")
	addChoice(cmd, &f.version, "to", "convert requests to this version of OpenRTB", "2.5", "2.6")
	f.redaction.addTo(cmd)
	f.addDecodingTo(cmd)
	return cmd
}

func (f *fmtFlags) run(cmd *cobra.Command, paths []string) error {
	j, err := f.newJob(cmd)
	if err != nil {
		return err
	}
	policy, err := f.redaction.policyFor(j)
	if err != nil {
		return err
	}
	return j.outcome(j.read(paths, func() handler { return &fmtHandler{job: j, flags: f, policy: policy} }))
}

type fmtHandler struct {
	*job
	flags   *fmtFlags
	policy  openrtb.RedactPolicy
	encoded []byte
}

func (h *fmtHandler) handle(d *document.Document, out *pipeline.Output) {
	if d.Err != nil {
		h.reject(out, d, d.Err)
		return
	}
	if err := h.edit(d); err != nil {
		h.reject(out, d, err)
	}
	if err := h.encode(d); err != nil {
		h.reject(out, d, err)
		return
	}
	if h.flags.compact || h.flags.format == "jsonl" {
		out.Data = append(append(out.Data, h.encoded...), '\n')
	} else {
		indent(out, h.encoded)
	}
}

func (*fmtHandler) commit() {}

// edit redacts between the two conversions. Raising comes first so that
// --drop-ext spares what has a 2.6 field, and lowering last so that it spares
// what that puts in ext. After an error the document is still to be printed.
func (h *fmtHandler) edit(d *document.Document) error {
	var unconverted error
	version := h.flags.version
	if d.Request != nil && (version == "2.6" || version == "2.5" && h.policy.DropExt) {
		unconverted = openrtb.ConvertTo26(d.Request)
	}
	withheld := redact(d, h.policy)
	if d.Request != nil && version == "2.5" {
		unconverted = errors.Join(unconverted, openrtb.ConvertTo25(d.Request))
	}
	switch {
	case withheld != nil:
		return fmt.Errorf("printed without %w", withheld)
	case unconverted == nil:
		return nil
	case h.reading.OnlySure: // the reason may quote a value
		return errors.New("printed, but not fully converted")
	}
	return errors.New("printed, but not fully converted: " + strings.ReplaceAll(unconverted.Error(), "\n", "; "))
}

func (h *fmtHandler) encode(d *document.Document) (err error) {
	if d.Request != nil {
		h.encoded, err = d.Request.AppendJSON(h.encoded[:0])
	} else {
		h.encoded, err = d.Response.AppendJSON(h.encoded[:0])
	}
	return err
}

// indent writes valid JSON over several lines. That can make a record a hundred
// times longer, so unlike json.Indent it spills as it goes.
func indent(out *pipeline.Output, text []byte) {
	depth := 0
	breakLine := func() {
		out.Data = append(out.Data, '\n')
		out.Spill()
		for range depth {
			out.Data = append(out.Data, ' ', ' ')
		}
	}
	for c := rawjson.NewCursor(text); c.Pos < len(text); {
		token := c.Token()
		out.Data = append(out.Data, token...)
		switch separator, opened := c.Separator(), token[0] == '{' || token[0] == '['; {
		case separator == ':':
			out.Data = append(out.Data, ':', ' ')
		case separator == ',':
			out.Data = append(out.Data, ',')
			breakLine()
		case opened && c.More():
			depth++
			breakLine()
		case !opened && depth > 0:
			depth--
			breakLine()
		}
	}
	breakLine()
}
