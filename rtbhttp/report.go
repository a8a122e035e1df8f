package rtbhttp

import (
	"bytes"
	"encoding/json"
	"net/http"

	"github.com/rtbench/rtbench/openrtb"
)

// A report is the answer of a proxy that has no upstream.
type report struct {
	Valid     bool              `json:"valid"`
	Outcome   Outcome           `json:"outcome"`
	Error     string            `json:"error,omitempty"`
	Findings  []openrtb.Finding `json:"findings"`
	Repairs   []repairReport    `json:"repairs"`
	Publisher string            `json:"publisher,omitempty"`
	Conflicts []Conflict        `json:"conflicts,omitempty"`
	Score     *float64          `json:"fraud_score,omitempty"`
}

type repairReport struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
}

func reportRepairs(repairs []openrtb.Repair) []repairReport {
	reports := make([]repairReport, len(repairs))
	for i := range reports {
		reports[i] = repairReport{Path: repairs[i].Path, Kind: repairs[i].Kind.String()}
	}
	return reports
}

// writeReport describes res in the empty dst, along with the request that would
// have been forwarded, if any, and ends res.
func writeReport(h http.Header, dst *bytes.Buffer, request []byte, repairs []repairReport, res *Result) {
	if !res.ended() {
		res.end(OutcomeOK, nil)
	}
	if res.Status == http.StatusNoContent {
		res.Status = http.StatusOK
	}
	rep := report{
		Valid:     res.Status == http.StatusOK,
		Outcome:   res.Outcome,
		Findings:  append([]openrtb.Finding{}, res.Findings...), // [] rather than null
		Repairs:   append([]repairReport{}, repairs...),
		Publisher: res.Publisher,
		Conflicts: res.Conflicts,
		Score:     res.Score,
	}
	if res.Err != nil {
		rep.Error = res.Err.Error()
	}

	h.Set("X-Content-Type-Options", "nosniff") // the report quotes the client's text
	enc := json.NewEncoder(dst)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(rep); err != nil {
		res.end(OutcomeInternalError, err)
		return
	}
	if request != nil {
		// Spliced in, as encoding/json would scan and copy a RawMessage again.
		dst.Truncate(dst.Len() - len("}\n"))
		dst.WriteString(`,"request":`)
		dst.Write(request)
		dst.WriteString("}\n")
	}
}
