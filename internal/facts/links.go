package facts

import (
	"slices"

	"bosun/internal/media"
)

// Link returns the address at which people open an item. It is blank for a server that has no such address, or cannot be read.
// Redaction spares a link only as a value of its own, and never inside a sentence.
func (r *Reader) Link(server Server, item *media.Item) string {
	page := server.TitlePage()
	if page == "" {
		return ""
	}

	about, err := readOnce(r, aboutKey(server), "the links to its titles", server.Client.About)
	if err != nil {
		return ""
	}
	return page.Link(about.ID, item.ID)
}

// Links returns a link for each server on which the people can play a title, where the server has links.
func (s *Selection) Links(entry *Entry) []string {
	var servers, links []string
	for _, place := range entry.Playable {
		if link := s.reader.Link(*place.Server, place.Item); link != "" && !slices.Contains(servers, place.Server.Name) {
			servers = append(servers, place.Server.Name)
			links = append(links, link)
		}
	}
	return links
}

func aboutKey(server Server) key {
	return key{fact: "about", instance: server.Name}
}
