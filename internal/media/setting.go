package media

// Setting is the part of one configuration record that is safe to show.
type Setting struct {
	ID   int    `json:"-"`
	Name string `json:"name,omitzero"`
	// Path is a root folder's.
	Path   string `json:"-"`
	TagIDs []int  `json:"-"`
	// Misshapen names the properties that had an unexpected type, and are left out.
	Misshapen []string `json:"-"`

	Implementation string `json:"implementation,omitzero"`
	ConfigContract string `json:"configContract,omitzero"`
	Protocol       string `json:"protocol,omitzero"`
	Priority       *int   `json:"priority,omitzero"`
	SyncLevel      string `json:"syncLevel,omitzero"`
	Enabled        *bool  `json:"enabled,omitzero"`

	Entries  []ProfileEntry `json:"entries,omitempty"`
	Fields   []SettingField `json:"-"`
	Secrets  []SecretState  `json:"secrets"`
	Withheld struct {
		Count int `json:"count"`
	} `json:"withheld"`
}

// ProfileEntry is a quality, a format's score or a format's rule.
type ProfileEntry struct {
	Name    string `json:"name"`
	Allowed *bool  `json:"allowed,omitzero"`
	Score   *int   `json:"score,omitzero"`
}

// SettingField is one value: a switch, a number, a short text or a list of those.
type SettingField struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
}

// SecretState says whether a secret is set, and nothing about its value.
type SecretState struct {
	Name   string `json:"name"`
	State  string `json:"state"`
	Masked bool   `json:"masked"`
}
