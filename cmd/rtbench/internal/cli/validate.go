package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rtbench/rtbench/cmd/rtbench/internal/pipeline"
	"github.com/rtbench/rtbench/internal/frame"
	"github.com/rtbench/rtbench/openrtb"
)

type validateFlags struct {
	logFlags
	format      string
	request     string
	rules       []string
	summaryOnly bool
	errorsOnly  bool
	maxPerRule  int
}

func newValidateCommand() *cobra.Command {
	f := validateFlags{format: "text"}
	cmd := &cobra.Command{
		Use:   "validate [FILE...]",
		Short: "Check bid requests and responses against OpenRTB 2.6",
		Long: `Validate prints the errors, warnings and repairs of each request or response, and
then a summary by rule. An error is a breach of what the spec requires. A repair
is a wrongly typed value that has one clear meaning; --strict makes it an error.

With --request, responses are also checked against the request that they answer.
If that file holds several requests, they are matched by id, and held in memory.

With --format jsonl, standard output has one object for each finding, and the
summary goes to standard error.` + inputHelp + `

Exit status: 0 for no error, 1 for errors or bad records, 2 for misuse or a file
that can't be read or written.`,
		Example: `  rtbench validate request.json
  rtbench validate --summary logs/*.jsonl.gz
  rtbench validate --strict --format jsonl requests.jsonl > findings.jsonl
  rtbench validate --rule unknown-key=off,deprecated=error requests.jsonl
  rtbench validate --request request.json response.json`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	addChoice(cmd, &f.format, "format", "form of the output", "text", "jsonl")
	flags.StringVar(&f.request, "request", "", "check responses against the request or requests in this `file`")
	flags.StringSliceVar(&f.rules, "rule", nil, "re-grade a rule: `ID=off|warning|error`; may be repeated")
	flags.BoolVar(&f.summaryOnly, "summary", false, "print only the summary")
	flags.BoolVar(&f.errorsOnly, "errors-only", false, "leave warnings and repairs to the summary")
	flags.IntVar(&f.maxPerRule, "max-per-rule", 1000, "most findings of one rule in one record; 0 for all")
	f.addDecodingTo(cmd)
	_ = cmd.RegisterFlagCompletionFunc("rule", completeRule) // fails only for an unknown flag
	return cmd
}

// severities returns the grade of every rule.
func (f *validateFlags) severities() (map[string]openrtb.Severity, error) {
	severities := map[string]openrtb.Severity{}
	for _, rule := range openrtb.Rules() {
		severities[rule.ID] = rule.Severity
	}
	for _, setting := range f.rules {
		id, grade, _ := strings.Cut(setting, "=")
		severity, known := severities[id]
		if !known {
			return nil, fmt.Errorf("--rule: no rule is named %q; there are %s", id, strings.Join(slices.Sorted(maps.Keys(severities)), ", "))
		}
		if severity.UnmarshalText([]byte(grade)) != nil {
			return nil, fmt.Errorf("--rule %q: want %[2]s=off, %[2]s=warning or %[2]s=error", setting, id)
		}
		severities[id] = severity
	}
	return severities, nil
}

// A validation is what the workers of one validate command share.
type validation struct {
	*job
	flags     *validateFlags
	validator *openrtb.Validator
	requests  *requestBook     // nil without --request
	unmatched openrtb.Severity // of a response to none of the requests
	oneStream bool             // standard output and error lead to the same place
	totals    summary
}

func (f *validateFlags) run(cmd *cobra.Command, paths []string) error {
	if f.maxPerRule < 0 {
		return errors.New("--max-per-rule can't be negative")
	}
	if f.request == stdinArg && (len(paths) == 0 || slices.Contains(paths, stdinArg)) {
		return errors.New("standard input can't hold both --request and the responses")
	}
	severities, err := f.severities()
	if err != nil {
		return err
	}
	validator, err := openrtb.NewValidator(severities)
	if err != nil {
		return err
	}
	j, err := f.newJob(cmd)
	if err != nil {
		return err
	}
	v := &validation{
		job:       j,
		flags:     f,
		validator: validator.WithLimit(f.maxPerRule),
		unmatched: severities[responseIDRule],
		oneStream: os.SameFile(statOf(cmd.OutOrStdout()), statOf(cmd.ErrOrStderr())),
	}
	if cmd.Flags().Changed("request") {
		if v.requests, err = readRequestBook(j, f.request); err != nil {
			return j.outcome(err)
		}
	}
	if err = j.read(paths, v.newWorker); err == nil {
		err = v.writeSummary()
	}
	if err = j.outcome(err); err == nil && v.totals.invalid > 0 {
		return &exitError{status: exitBadInput}
	}
	return err
}

func (v *validation) writeSummary() error {
	switch {
	case v.unreadable && v.totals.records() == 0:
		return nil
	case v.flags.format == "text":
		return v.write(v.totals.appendText(nil))
	case v.flags.summaryOnly:
		return v.write(v.totals.appendJSONL(nil))
	}
	_, _ = v.diagnostics.Write(v.totals.appendText(nil))
	return nil
}

type validateWorker struct {
	*validation
	file           string
	documents      *documents
	requestDecoder openrtb.Decoder
	batch          summary
}

func (v *validation) newWorker(file string) pipeline.Worker {
	w := &validateWorker{validation: v, file: file, documents: v.newDocuments(), requestDecoder: openrtb.Decoder{Options: v.options}}
	if v.requests != nil {
		w.documents.unclear = kindResponse
	}
	return w
}

func (w *validateWorker) Commit() { w.totals.drain(&w.batch) }

func (w *validateWorker) Work(rec frame.Record, out *pipeline.Output) {
	w.documents.each(rec, func(rec frame.Record, doc document, err error) {
		if err != nil {
			w.refuse(out, rec, err)
			return
		}
		var findings []openrtb.Finding
		at := place{file: w.file, line: rec.Line}
		if doc.request != nil {
			w.batch.requests++
			at.id, findings = doc.request.ID, w.validator.Validate(doc.request)
		} else {
			w.batch.responses++
			at.id, findings = doc.response.ID, w.validateResponse(doc.response)
		}
		if openrtb.HasErrors(findings) {
			w.batch.invalid++
		}
		for _, r := range doc.repairs {
			w.report(out, at, repairFinding(r))
		}
		for _, f := range findings {
			w.report(out, at, ruleFinding(f))
		}
	})
}

const responseIDRule = "response-id"

func (w *validateWorker) validateResponse(resp *openrtb.BidResponse) []openrtb.Finding {
	if w.requests == nil {
		return w.validator.ValidateResponse(resp, nil)
	}
	if text := w.requests.find(resp.ID); text != nil {
		req, _ := w.requestDecoder.Request(text) // it decoded before, with the same options
		return w.validator.ValidateResponse(resp, req)
	}
	findings := w.validator.ValidateResponse(resp, nil)
	if w.unmatched == openrtb.SeverityOff {
		return findings
	}
	return append(findings, openrtb.Finding{
		Rule: responseIDRule, Severity: w.unmatched, Path: "id", Section: "4.2.1",
		Message: fmt.Sprintf("none of the requests has the ID %.64q", resp.ID),
	})
}

// refuse reports a record that can't be decoded. It is a finding, so that a saved
// report is whole, and a diagnostic as in the other commands, unless the two
// would stand side by side.
func (w *validateWorker) refuse(out *pipeline.Output, rec frame.Record, err error) {
	w.batch.refused++
	w.batch.invalid++
	w.report(out, place{file: w.file, line: faultLine(rec, err)}, refusalFinding(err))
	if !w.oneStream || w.flags.summaryOnly {
		w.reject(out, w.file, rec, err)
	}
}

func (w *validateWorker) report(out *pipeline.Output, at place, f finding) {
	w.batch.count(f)
	switch {
	case w.flags.summaryOnly, w.flags.errorsOnly && f.grade != gradeError:
	case w.flags.format == "text":
		out.Data = f.appendText(out.Data, at)
	default:
		out.Data = f.appendJSON(out.Data, at)
	}
	out.Spill()
}
