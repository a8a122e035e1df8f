package main

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"

	"github.com/rtbench/rtbench/internal/sample"
)

// The comparison is fair only if every codec does the same job.
func TestCodecsGiveTheSameAnswer(t *testing.T) {
	all := handlers()
	answer := func(codec string, request []byte) (value any) {
		w := httptest.NewRecorder()
		all[codec].ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(request)))
		if err := json.Unmarshal(w.Body.Bytes(), &value); w.Code != http.StatusOK || err != nil {
			t.Fatalf("%s: status %d, %v, for %s", codec, w.Code, err, request)
		}
		return value
	}
	for _, request := range sample.Requests(1, 100) {
		want := answer("encoding/json", request)
		for _, codec := range []string{"rtbench", "goccy"} {
			if got := answer(codec, request); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s answered %v, want %v", codec, got, want)
			}
		}
	}
}
