package replay

import "context"

// maxRepeatedBytes bounds the part of a log that Repeat keeps.
const maxRepeatedBytes = 256 << 20

// Receive returns a Source that ends when the channel is closed.
func Receive(requests <-chan []byte) Source {
	return func(ctx context.Context) []byte {
		select {
		case text := <-requests:
			return text
		case <-ctx.Done():
			return nil
		}
	}
}

// Repeat returns a Source that gives all of src, and then its first
// maxRepeatedBytes again and again.
func Repeat(src Source) Source {
	var kept [][]byte
	var size, turn int
	dry := false
	return func(ctx context.Context) []byte {
		if !dry {
			if text := src(ctx); text != nil {
				if size < maxRepeatedBytes {
					kept, size = append(kept, text), size+len(text)
				}
				return text
			}
			dry = true
		}
		if len(kept) == 0 {
			return nil
		}
		text := kept[turn]
		turn = (turn + 1) % len(kept)
		return text
	}
}
