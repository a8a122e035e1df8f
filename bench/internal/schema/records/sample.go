package records

import (
	"fmt"
	"math/rand/v2"
	"time"
)

var (
	givenNames  = []string{"Ada", "Bruno", "Chiara", "Dev", "Elif", "Femi", "Grete", "Hana", "Iñigo", "Jun"}
	familyNames = []string{"Abara", "Berg", "Costa", "Duval", "Eze", "Fujita", "Grant", "Høeg"}
	cities      = []string{"Accra", "Bergen", "Cusco", "Da Nang", "Evora", "Fukuoka", "Gdańsk"}
	interests   = []string{"sailing", "chess", "bread", "compilers", "birds", "jazz", "old maps", "climbing"}
	roles       = []string{"reader", "author", "editor", "billing", "admin"}
)

type source struct{ *rand.Rand }

func newSource(seed uint64) source { return source{rand.New(rand.NewPCG(seed, 0))} }

func (s source) pick(from ...string) string { return from[s.IntN(len(from))] }

func (s source) moment() time.Time {
	return time.UnixMilli(1_600_000_000_000 + s.Int64N(150_000_000_000)).UTC()
}

// SampleUsers returns n users that depend on seed alone.
func SampleUsers(seed uint64, n int) *Users {
	s := newSource(seed)
	users := make([]User, n)
	for i := range users {
		id := s.Int64N(1e9)
		users[i] = User{
			ID:        id,
			Name:      s.pick(givenNames...) + " " + s.pick(familyNames...),
			Email:     fmt.Sprintf("user%d@mail.example", id),
			Active:    s.IntN(4) > 0,
			Balance:   float64(s.IntN(1e6)) / 100,
			CreatedAt: s.moment(),
			UpdatedAt: s.moment(),
			Profile: Profile{
				Bio:     fmt.Sprintf("Likes %s and %s.", s.pick(interests...), s.pick(interests...)),
				City:    s.pick(cities...),
				Website: fmt.Sprintf("https://home.example/%x", id),
				Age:     18 + s.IntN(60),
			},
			Settings: map[string]string{
				"theme":  s.pick("dark", "light"),
				"locale": s.pick("en-GB", "pt-BR", "ja-JP"),
				"plan":   s.pick("free", "team", "enterprise"),
			},
			Roles: roles[:1+s.IntN(len(roles))],
		}
	}
	return &Users{Users: users}
}

// SampleLog returns n log entries that depend on seed alone.
func SampleLog(seed uint64, n int) []LogEntry {
	s := newSource(seed)
	entries := make([]LogEntry, n)
	for i := range entries {
		entries[i] = LogEntry{
			Time:    s.moment(),
			Level:   s.pick("debug", "info", "info", "warn", "error"),
			Message: s.pick("request served", "cache miss", `upstream "billing" timed out`, "session renewed"),
			TraceID: fmt.Sprintf("%016x%016x", s.Uint64(), s.Uint64()),
			Fields: map[string]any{
				"method":     s.pick("GET", "POST", "DELETE"),
				"path":       fmt.Sprintf("/v1/users/%d", s.IntN(1e6)),
				"status":     float64(200 + 100*s.IntN(4)),
				"elapsed_ms": float64(s.IntN(1e5)) / 100,
				"cached":     s.IntN(2) == 0,
			},
		}
	}
	return entries
}
