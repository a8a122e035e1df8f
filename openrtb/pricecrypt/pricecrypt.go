// Package pricecrypt encrypts and decrypts clearing prices with the HMAC-SHA1
// scheme that Google's Authorized Buyers documents, and other exchanges share.
//
// A message is 28 bytes in URL-safe base64: an initialization vector, the price
// masked with an HMAC of that vector, and four bytes of signature. A price is a
// whole number of micros, millionths of a unit of currency. Whether it is for
// one impression, as Google's is, or for a thousand is up to the exchange.
package pricecrypt

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha1"
	"crypto/subtle"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"strings"
	"sync"
	"time"
)

// The errors that [Cipher.Decrypt] returns.
var (
	ErrMalformed = errors.New("pricecrypt: not 28 bytes of URL-safe base64")
	ErrSignature = errors.New("pricecrypt: wrong signature: the message was changed, or the keys are not the sender's")
)

const (
	priceStart     = len(IV{})
	signatureStart = priceStart + 8
	messageSize    = signatureStart + 4
	textSize       = (messageSize*8 + 5) / 6
)

// encoding is strict, so that one message has just one unpadded spelling.
var encoding = base64.RawURLEncoding.Strict()

// IV is a message's initialization vector. No two messages under the same keys
// may share one, so it also serves to recognize a notice that was replayed.
type IV [16]byte

// NewIV returns a vector that holds the current time and eight random bytes.
func NewIV() (iv IV) {
	now := time.Now()
	binary.BigEndian.PutUint32(iv[0:], uint32(now.Unix()))
	binary.BigEndian.PutUint32(iv[4:], uint32(now.Nanosecond()/1000))
	_, _ = rand.Read(iv[8:]) // it never fails
	return iv
}

// Time reads the first eight bytes as seconds and microseconds since 1970, which
// is what Google and [NewIV] write there. Other senders may write anything.
func (iv IV) Time() time.Time {
	return time.Unix(int64(binary.BigEndian.Uint32(iv[0:])), 1000*int64(binary.BigEndian.Uint32(iv[4:])))
}

// Cipher holds one pair of keys. Any number of goroutines can share it.
type Cipher struct {
	workers sync.Pool
}

// New returns a Cipher for two keys given as their bytes.
func New(encryptionKey, integrityKey []byte) (*Cipher, error) {
	if len(encryptionKey) == 0 || len(integrityKey) == 0 {
		return nil, errors.New("pricecrypt: a key is empty")
	}
	encryptionKey, integrityKey = bytes.Clone(encryptionKey), bytes.Clone(integrityKey)
	return &Cipher{workers: sync.Pool{New: func() any {
		return &worker{masker: hmac.New(sha1.New, encryptionKey), signer: hmac.New(sha1.New, integrityKey)}
	}}}, nil
}

// NewFromBase64 is New for keys in URL-safe base64, padded or not, which is how
// Google hands them out.
func NewFromBase64(encryptionKey, integrityKey string) (*Cipher, error) {
	encryption, err := base64.RawURLEncoding.DecodeString(unpadded(encryptionKey))
	if err != nil {
		return nil, fmt.Errorf("pricecrypt: the encryption key: %w", err)
	}
	integrity, err := base64.RawURLEncoding.DecodeString(unpadded(integrityKey))
	if err != nil {
		return nil, fmt.Errorf("pricecrypt: the integrity key: %w", err)
	}
	return New(encryption, integrity)
}

// unpadded also takes off dots, which some senders write for "=" in a URL.
func unpadded(text string) string { return strings.TrimRight(text, "=.") }

// Encrypt returns the message for a price, in 38 characters. Pass a fresh [NewIV].
func (c *Cipher) Encrypt(micros uint64, iv IV) string {
	w := c.workers.Get().(*worker)
	defer c.workers.Put(w)
	copy(w.message[:], iv[:])
	binary.BigEndian.PutUint64(w.message[priceStart:], micros)
	copy(w.message[signatureStart:], w.signature())
	w.toggleMask()
	return encoding.EncodeToString(w.message[:])
}

// Decrypt checks a message's signature, and returns its price and vector. It
// allocates nothing.
func (c *Cipher) Decrypt(message string) (micros uint64, iv IV, err error) {
	if message = unpadded(message); len(message) != textSize {
		return 0, IV{}, ErrMalformed
	}
	w := c.workers.Get().(*worker)
	defer c.workers.Put(w)
	copy(w.text[:], message)
	if n, err := encoding.Decode(w.message[:], w.text[:]); err != nil || n != messageSize {
		return 0, IV{}, ErrMalformed
	}
	w.toggleMask()
	if !hmac.Equal(w.signature(), w.message[signatureStart:]) {
		return 0, IV{}, ErrSignature
	}
	return binary.BigEndian.Uint64(w.message[priceStart:]), IV(w.message[:priceStart]), nil
}

// worker is the memory for one message at a time.
type worker struct {
	masker, signer hash.Hash
	text           [textSize]byte
	message        [messageSize]byte
	sum            [sha1.Size]byte
}

// toggleMask turns a plain price into a masked one, or back.
func (w *worker) toggleMask() {
	w.masker.Reset()
	w.masker.Write(w.message[:priceStart])
	price := w.message[priceStart:signatureStart]
	subtle.XORBytes(price, price, w.masker.Sum(w.sum[:0]))
}

// signature signs the plain price and then the vector.
func (w *worker) signature() []byte {
	w.signer.Reset()
	w.signer.Write(w.message[priceStart:signatureStart])
	w.signer.Write(w.message[:priceStart])
	return w.signer.Sum(w.sum[:0])[:messageSize-signatureStart]
}
