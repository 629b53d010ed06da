package adapter

type film struct {
	ID    int    `json:"id"`
	Name  string `json:"title,omitempty"`
	Year  int
	Links map[string]string `json:"links"`
}
