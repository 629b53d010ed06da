package servarr

import "strings"

// The apps translate their health warnings, and what they say of a download's state in its client.
// Rejections, the remarks on an import, command messages and exceptions are always English.

// german has how each sentence begins, and what takes the place of that.
var german = [...]struct{ english, translated string }{
	{"The download is stalled with no connections", "Der Download ist ohne Verbindung ins Stocken geraten"},
	{"qBittorrent is downloading metadata", "qBittorrent lädt Metadaten herunter"},
	{"qBittorrent is reporting an error", "qBittorrent meldet einen Fehler"},
	{"Unable to Import. Path matches client base download directory", "Import fehlgeschlagen. Der Pfad stimmt mit dem Basis-Download-Verzeichnis des Clients überein"},
	{"Download clients unavailable due to failures", "Download-Clients sind aufgrund von Fehlern nicht verfügbar"},
	{"All download clients are unavailable due to failures", "Alle Download-Clients sind aufgrund von Fehlern nicht verfügbar"},
	{"Indexers unavailable due to failures", "Indexer nicht verfügbar aufgrund von Fehlern"},
	{"All indexers are unavailable due to failures", "Alle Indexer sind aufgrund von Fehlern nicht verfügbar"},
	{"Missing root folder", "Fehlender Stammordner"},
}

// SpeakGerman sets the language of the app's interface to German.
func (a *App) SpeakGerman() { a.Locked(func() { a.german = true }) }

// Translate words a sentence in the app's language. As in the apps, one with no translation stays English.
func (a *App) Translate(sentence string) string {
	if !a.german {
		return sentence
	}

	if rest, found := strings.CutPrefix(sentence, "Unable to communicate with "); found {
		client, reason, _ := strings.Cut(rest, ". ")
		return "Kommunikation mit " + client + " nicht möglich. " + reason
	}
	for _, entry := range german {
		if rest, found := strings.CutPrefix(sentence, entry.english); found {
			return entry.translated + rest
		}
	}
	return sentence
}
