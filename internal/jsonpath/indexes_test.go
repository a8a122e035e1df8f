package jsonpath

import "testing"

func TestWithoutIndexes(t *testing.T) {
	for path, want := range map[string]string{
		`id`:                        `id`,
		`imp[12].banner.format[0]`:  `imp[].banner.format[]`,
		`ext["a[1]\"[2]"][3].v4[5]`: `ext["a[1]\"[2]"][].v4[]`,
	} {
		if got := WithoutIndexes(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
