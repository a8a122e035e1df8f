package jsonrt_test

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/rtbench/rtbench/jsonrt"
)

// FuzzAppend holds the encoder's parts to the standard library, in a buffer with
// any amount of room, since that decides which of their paths they take.
func FuzzAppend(f *testing.F) {
	f.Add("plain,text", int64(300), uint16(200))
	f.Add(strings.Repeat("<a href=\"é\">語😀\n", 9)+"\u2028\xe2\x80", int64(-1234567), uint16(1000))
	f.Add(` {"a": [1, "b c"]}`, int64(999999), uint16(3))
	f.Fuzz(func(t *testing.T, s string, n int64, room uint16) {
		buffer := func() []byte { return make([]byte, 1, 1+room%2048) }
		check := func(got []byte, want string) {
			if string(got) != "\x00"+want {
				t.Fatalf("got %q, want %q", got[1:], want)
			}
		}

		checkString(t, s)
		values := strings.Split(s, ",")
		quoted := make([]string, len(values))
		for i, value := range values {
			quoted[i] = string(jsonrt.AppendString(nil, value))
			check(jsonrt.AppendString(buffer(), value), quoted[i])
		}
		check(jsonrt.AppendStrings(buffer(), values), "["+strings.Join(quoted, ",")+"]")

		check(jsonrt.AppendInt(buffer(), n), strconv.FormatInt(n, 10))
		price := float64(n) / 1e6
		out, _ := jsonrt.AppendFloat(buffer(), price, 64)
		check(out, strconv.FormatFloat(price, 'f', -1, 64))

		var compact bytes.Buffer
		out, err := jsonrt.AppendRaw(buffer(), []byte(s))
		if valid := json.Compact(&compact, []byte(s)) == nil; s != "" && valid != (err == nil) {
			t.Fatalf("%q gave the error %v", s, err)
		} else if valid {
			check(out, compact.String())
		}
	})
}
