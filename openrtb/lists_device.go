package openrtb

// DeviceType is a broad class of hardware (AdCOM, Device Types).
type DeviceType int

// The listed values of DeviceType.
const (
	DeviceMobile    DeviceType = 1
	DevicePC        DeviceType = 2
	DeviceTV        DeviceType = 3
	DevicePhone     DeviceType = 4
	DeviceTablet    DeviceType = 5
	DeviceConnected DeviceType = 6
	DeviceSetTopBox DeviceType = 7
	DeviceOOH       DeviceType = 8
)

var deviceTypeList = valueList[DeviceType]{name: "DeviceType", values: []listedValue[DeviceType]{
	{DeviceMobile, "phone or tablet"},
	{DevicePC, "personal computer"},
	{DeviceTV, "connected TV"},
	{DevicePhone, "phone"},
	{DeviceTablet, "tablet"},
	{DeviceConnected, "connected device"},
	{DeviceSetTopBox, "set-top box"},
	{DeviceOOH, "out-of-home device"},
}}

// String describes the value in a few words.
func (v DeviceType) String() string { return deviceTypeList.describe(v) }

// ConnectionType is how a device reaches the network (AdCOM, Connection Types).
type ConnectionType int

// The listed values of ConnectionType.
const (
	ConnectionEthernet ConnectionType = 1
	ConnectionWIFI     ConnectionType = 2
	ConnectionCellular ConnectionType = 3 // of an unknown generation
	Connection2G       ConnectionType = 4
	Connection3G       ConnectionType = 5
	Connection4G       ConnectionType = 6
	Connection5G       ConnectionType = 7
)

var connectionTypeList = valueList[ConnectionType]{name: "ConnectionType", values: []listedValue[ConnectionType]{
	{ConnectionEthernet, "Ethernet"},
	{ConnectionWIFI, "Wi-Fi"},
	{ConnectionCellular, "cellular"},
	{Connection2G, "2G"},
	{Connection3G, "3G"},
	{Connection4G, "4G"},
	{Connection5G, "5G"},
}}

// String describes the value in a few words.
func (v ConnectionType) String() string { return connectionTypeList.describe(v) }

// LocationType is how a place was found (AdCOM, Location Types).
type LocationType int

// The listed values of LocationType.
const (
	LocationGPS          LocationType = 1
	LocationIP           LocationType = 2
	LocationUserProvided LocationType = 3
)

var locationTypeList = valueList[LocationType]{name: "LocationType", values: []listedValue[LocationType]{
	{LocationGPS, "location services"},
	{LocationIP, "IP address"},
	{LocationUserProvided, "given by the user"},
}}

// String describes the value in a few words.
func (v LocationType) String() string { return locationTypeList.describe(v) }

// IPLocationService is a provider that maps IP addresses to places (AdCOM, IP
// Location Services).
type IPLocationService int

// The listed values of IPLocationService.
const (
	LocationServiceIP2Location     IPLocationService = 1
	LocationServiceNeustar         IPLocationService = 2
	LocationServiceMaxMind         IPLocationService = 3
	LocationServiceNetAcuity       IPLocationService = 4
	LocationService51DegreesHigh   IPLocationService = 511
	LocationService51DegreesMedium IPLocationService = 512
)

var ipLocationServiceList = valueList[IPLocationService]{name: "IPLocationService", values: []listedValue[IPLocationService]{
	{LocationServiceIP2Location, "IP2Location"},
	{LocationServiceNeustar, "Neustar"},
	{LocationServiceMaxMind, "MaxMind"},
	{LocationServiceNetAcuity, "NetAcuity"},
	{LocationService51DegreesHigh, "51Degrees, high confidence"},
	{LocationService51DegreesMedium, "51Degrees, medium confidence"},
}}

// String describes the value in a few words.
func (v IPLocationService) String() string { return ipLocationServiceList.describe(v) }

// UserAgentSource is the origin of a structured user agent (AdCOM, User-Agent
// Source).
type UserAgentSource int

// The listed values of UserAgentSource.
const (
	UASourceUnknown     UserAgentSource = 0
	UASourceLowEntropy  UserAgentSource = 1
	UASourceHighEntropy UserAgentSource = 2
	UASourceParsed      UserAgentSource = 3
)

var userAgentSourceList = valueList[UserAgentSource]{name: "UserAgentSource", values: []listedValue[UserAgentSource]{
	{UASourceUnknown, "unknown"},
	{UASourceLowEntropy, "low-entropy Client Hints"},
	{UASourceHighEntropy, "high-entropy Client Hints"},
	{UASourceParsed, "User-Agent header"},
}}

// String describes the value in a few words.
func (v UserAgentSource) String() string { return userAgentSourceList.describe(v) }

// AgentType is what a user ID stands for (AdCOM, Agent Types). Values from 500
// up are for private use.
type AgentType int

// The listed values of AgentType.
const (
	AgentTypeWeb    AgentType = 1
	AgentTypeApp    AgentType = 2
	AgentTypePerson AgentType = 3
)

var agentTypeList = valueList[AgentType]{name: "AgentType", private: true, values: []listedValue[AgentType]{
	{AgentTypeWeb, "browser or device"},
	{AgentTypeApp, "in-app"},
	{AgentTypePerson, "person"},
}}

// String describes the value in a few words.
func (v AgentType) String() string { return agentTypeList.describe(v) }

// MatchMethod is how an ID was linked to a user (AdCOM, ID Match Methods).
// Values from 500 up are for private use.
type MatchMethod int

// The listed values of MatchMethod.
const (
	MatchMethodUnknown           MatchMethod = 0
	MatchMethodNoMatch           MatchMethod = 1
	MatchMethodBrowserCookieSync MatchMethod = 2
	MatchMethodAuthenticated     MatchMethod = 3
	MatchMethodObserved          MatchMethod = 4
	MatchMethodInference         MatchMethod = 5
)

var matchMethodList = valueList[MatchMethod]{name: "MatchMethod", private: true, values: []listedValue[MatchMethod]{
	{MatchMethodUnknown, "unknown"},
	{MatchMethodNoMatch, "no match"},
	{MatchMethodBrowserCookieSync, "cookie sync"},
	{MatchMethodAuthenticated, "authenticated"},
	{MatchMethodObserved, "observed"},
	{MatchMethodInference, "inferred"},
}}

// String describes the value in a few words.
func (v MatchMethod) String() string { return matchMethodList.describe(v) }
