package requests

import (
	"fmt"
	"strings"

	"bosun/internal/apps/servarr"
	"bosun/internal/media"
)

func imperative(verdict media.Verdict) string {
	return strings.ToUpper(string(verdict[:1])) + string(verdict[1:])
}

func participle(verdict media.Verdict) string {
	if verdict == media.Retry {
		return "retried"
	}
	return string(verdict) + "d"
}

// what names the title and the requester.
func (d *decision) what() string {
	request := d.found.Request
	title := d.found.Title

	name := fmt.Sprintf("%q", title.Name)
	switch {
	case title.Name == "":
		name = fmt.Sprintf("with TMDB id %d, whose name Seerr cannot get", request.TMDBID)
	case title.Year != 0:
		name += fmt.Sprintf(" (%d)", title.Year)
	}

	what := "the movie " + name
	if request.Type == media.RequestTV {
		what = "the show " + name
	}
	if len(request.Seasons) > 0 {
		what = media.SeasonWords(request.Seasons) + " of " + what
	}
	if request.Is4K {
		what += " in 4K"
	}
	return fmt.Sprintf("by %q for %s", request.By.DisplayName, what)
}

func (d *decision) app() string {
	if d.found.Request.Type == media.RequestTV {
		return servarr.SonarrApp.Title
	}
	return servarr.RadarrApp.Title
}

func (d *decision) destination() string {
	return fmt.Sprintf("the %s server %q", d.app(), d.found.Service.Name)
}

// routing adds what the request changes of the server's own settings. Seerr's API lets any requester set these.
func (d *decision) routing() string {
	request := d.found.Request
	service := d.found.Service

	parts := []string{d.destination()}
	if service.Is4K != request.Is4K {
		parts = append(parts, "which is meant for the other quality")
	}
	if request.ProfileID != 0 && request.ProfileID != service.ActiveProfileID {
		parts = append(parts, fmt.Sprintf("with quality profile %d in place of the usual one", request.ProfileID))
	}
	if request.RootFolder != "" && !media.SamePath(request.RootFolder, service.ActiveFolder) {
		parts = append(parts, fmt.Sprintf("into the folder %q in place of the usual one", request.RootFolder))
	}
	return strings.Join(parts, ", ")
}

// consequences is what the person is asked. A yes holds only while all of it does.
func (d *decision) consequences() string {
	var result string

	switch {
	case d.verdict == media.Decline && d.found.Routed:
		result = fmt.Sprintf("Nothing goes to %s.", d.destination())
	case d.verdict == media.Decline:
		result = fmt.Sprintf("Nothing goes to %s.", d.app())
	case !d.found.Routed:
		result = fmt.Sprintf("Seerr has no %s server for it, so nothing will be downloaded, and it cannot be retried later.", d.app())
	case !d.isHandedOn():
		result = fmt.Sprintf("Seerr counts the title as available, so nothing goes to %s.", d.destination())
	default:
		result = fmt.Sprintf("It goes to %s, and may start downloading at once.", d.routing())
	}
	return fmt.Sprintf("%s request %d %s. %s", imperative(d.verdict), d.id, d.what(), result)
}
