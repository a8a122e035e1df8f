// Package subset declares the 25 fields of a bid request that a validation
// tier reads.
package subset

//go:generate go tool rtbgen --type Request

// Request is the part of a bid request that the tier reads.
type Request struct {
	ID     string   `json:"id"`
	Imp    []Imp    `json:"imp"`
	Site   *Site    `json:"site"`
	App    *App     `json:"app"`
	Device Device   `json:"device"`
	User   Party    `json:"user"`
	Regs   Regs     `json:"regs"`
	AT     int      `json:"at"`
	TMax   int      `json:"tmax"`
	Cur    []string `json:"cur"`
}

// Imp is an impression on offer.
type Imp struct {
	ID          string  `json:"id"`
	Banner      *Banner `json:"banner"`
	Video       *Video  `json:"video"`
	TagID       string  `json:"tagid"`
	BidFloor    float64 `json:"bidfloor"`
	BidFloorCur string  `json:"bidfloorcur"`
}

// Banner is the size of a banner.
type Banner struct {
	W int `json:"w"`
	H int `json:"h"`
}

// Video is what a player takes.
type Video struct {
	MIMEs       []string `json:"mimes"`
	MaxDuration int      `json:"maxduration"`
}

// Site is a web site.
type Site struct {
	Domain    string `json:"domain"`
	Page      string `json:"page"`
	Publisher Party  `json:"publisher"`
}

// App is an application.
type App struct {
	ID        string `json:"id"`
	Bundle    string `json:"bundle"`
	Publisher Party  `json:"publisher"`
}

// Party is a publisher or a user.
type Party struct {
	ID string `json:"id"`
}

// Device is where the ad will show.
type Device struct {
	UA         string `json:"ua"`
	IP         string `json:"ip"`
	IFA        string `json:"ifa"`
	DeviceType int    `json:"devicetype"`
	Geo        Geo    `json:"geo"`
}

// Geo is where the device is.
type Geo struct {
	Country string `json:"country"`
}

// Regs holds the regulations that apply.
type Regs struct {
	COPPA int `json:"coppa"`
}
