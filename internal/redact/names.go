package redact

// Name is Plain for a title, or a person's or a thing's name, which may hold a slash or look like an id.
func Name(text string) string { return Plain(text, TitleCap) }

const maxNames = 20

// Names is Name for the first twenty of a list.
func Names(texts []string) (names []string) {
	for _, text := range texts[:min(len(texts), maxNames)] {
		names = append(names, Name(text))
	}
	return names
}
