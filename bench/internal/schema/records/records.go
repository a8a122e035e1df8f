// Package records declares and makes up general data that has nothing to do
// with OpenRTB: user records and log entries.
package records

import "time"

//go:generate go tool rtbgen --type Users,LogEntry --output records_gen.go

// Users is a page of user records.
type Users struct {
	Users []User `json:"users"`
}

// User is one account.
type User struct {
	ID        int64             `json:"id"`
	Name      string            `json:"name"`
	Email     string            `json:"email"`
	Active    bool              `json:"active"`
	Balance   float64           `json:"balance"`
	CreatedAt time.Time         `json:"created_at"`
	UpdatedAt time.Time         `json:"updated_at"`
	Profile   Profile           `json:"profile"`
	Settings  map[string]string `json:"settings"`
	Roles     []string          `json:"roles"`
}

// Profile is what a user shows to others.
type Profile struct {
	Bio     string `json:"bio"`
	City    string `json:"city"`
	Website string `json:"website"`
	Age     int    `json:"age"`
}

// LogEntry is one line of a structured log.
type LogEntry struct {
	Time    time.Time      `json:"time"`
	Level   string         `json:"level"`
	Message string         `json:"message"`
	TraceID string         `json:"trace_id"`
	Fields  map[string]any `json:"fields"`
}
