package pricecrypt_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/rtbench/rtbench/internal/corpustest"
	"github.com/rtbench/rtbench/openrtb/pricecrypt"
)

// These keys and messages are the examples of Google's "Decrypt Price Confirmations".
const (
	encryptionKey = "skU7Ax_NL5pPAFyKdkfZjZz2-VhIN8bjj1rVFOaJ_5o="
	integrityKey  = "arO23ykdNqUQ5LEoQ0FVmPkBd7xB5CO89PDZlSjpFxo="
	hundredMicros = "YWJjMTIzZGVmNDU2Z2hpN7fhCuPemCce_6msaw"
)

var published = map[string]uint64{
	hundredMicros:                            100,
	"YWJjMTIzZGVmNDU2Z2hpN7fhCuPemCAWJRxOgA": 1900,
	"YWJjMTIzZGVmNDU2Z2hpN7fhCuPemC32prpWWw": 2700,
}

func newCipher(t *testing.T, encryption, integrity string) *pricecrypt.Cipher {
	t.Helper()
	cipher, err := pricecrypt.NewFromBase64(encryption, integrity)
	if err != nil {
		t.Fatal(err)
	}
	return cipher
}

func TestPublishedExamples(t *testing.T) {
	cipher, wantIV := newCipher(t, encryptionKey, integrityKey), pricecrypt.IV([]byte("abc123def456ghi7"))
	for message, price := range published {
		for _, padding := range []string{"", "==", ".."} {
			if got, iv, err := cipher.Decrypt(message + padding); got != price || iv != wantIV || err != nil {
				t.Errorf("%s%s: got %d, %q, %v; want %d", message, padding, got, iv, err, price)
			}
		}
		if got := cipher.Encrypt(price, wantIV); got != message {
			t.Errorf("%d: got %s, want %s", price, got, message)
		}
	}
	corpustest.NeedsReuse(t)
	if allocs := testing.AllocsPerRun(10, func() { _, _, _ = cipher.Decrypt(hundredMicros) }); allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestFreshVectors(t *testing.T) {
	cipher := newCipher(t, encryptionKey, integrityKey)
	sent := pricecrypt.NewIV()
	price, iv, err := cipher.Decrypt(cipher.Encrypt(math.MaxUint64, sent))
	if price != math.MaxUint64 || iv != sent || err != nil || iv == pricecrypt.NewIV() || time.Since(iv.Time()).Abs() > time.Hour {
		t.Errorf("got %d, %x from %v, %v", price, iv, iv.Time(), err)
	}
}

func TestRefusals(t *testing.T) {
	cipher := newCipher(t, encryptionKey, integrityKey)
	for i := range hundredMicros {
		if price, _, err := cipher.Decrypt(hundredMicros[:i] + "A" + hundredMicros[i+1:]); price != 0 || !errors.Is(err, pricecrypt.ErrSignature) {
			t.Errorf("character %d changed: got %d, %v", i, price, err)
		}
	}
	for _, message := range []string{"", "1.25", "AUDIT", hundredMicros + "A", hundredMicros[:37] + "x", "\n\n" + hundredMicros[2:], "+" + hundredMicros[1:]} {
		if _, _, err := cipher.Decrypt(message); !errors.Is(err, pricecrypt.ErrMalformed) {
			t.Errorf("%q: %v", message, err)
		}
	}
	if _, _, err := newCipher(t, integrityKey, encryptionKey).Decrypt(hundredMicros); !errors.Is(err, pricecrypt.ErrSignature) {
		t.Errorf("swapped keys: %v", err)
	}
	for _, keys := range [][2]string{{"", integrityKey}, {"?", integrityKey}, {encryptionKey, "?"}} {
		if _, err := pricecrypt.NewFromBase64(keys[0], keys[1]); err == nil {
			t.Errorf("%q pass for keys", keys)
		}
	}
}
