package arr

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/catalog/ref"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
	"bosun/internal/tools/titles"
)

// Kinds of record besides the library's own.
const (
	kindProfile    media.Kind = "quality_profile"
	kindTag        media.Kind = "tag"
	kindRootFolder media.Kind = "root_folder"
)

// handle is what a reference stands for.
type handle struct {
	instance string
	// address ends the reference when the instance's name comes to mean another server.
	address *url.URL

	kind media.Kind
	// id is the record's own; for a season it is the number, for a lookup result the external id.
	id      int
	titleID int
	// externalID is the title's, or a collection's. A restored app numbers its records anew, and this tells.
	externalID int
	// key identifies a record that has no id: a root folder, a download, a release, a file to import.
	// For a library file it is its fileMark.
	key string
	// detail is a media.Release, a *candidate or a *job.
	detail any
}

// link points from one record to another.
type link struct {
	Reference   string     `json:"reference"`
	Application string     `json:"application"`
	Kind        media.Kind `json:"kind"`
	ID          string     `json:"id"`
	Name        string     `json:"name,omitzero"`
}

func (t *task) mint(kind ref.Kind, h handle) string {
	if kind == ref.Media && (h.kind == media.KindMovie || h.kind == media.KindSeries) {
		return titles.Reference(t.Call, t.arr, h.id, h.externalID)
	}

	h.instance = t.arr.Name
	h.address = t.arr.URL
	identity := fmt.Sprintf("%s %s %s %d %d %s", h.instance, h.address, h.kind, h.id, h.externalID, h.key)
	if h.kind == media.KindSeason {
		identity += strconv.Itoa(h.titleID)
	}
	return t.Refs.Mint(kind, identity, &h)
}

func (t *task) link(kind ref.Kind, h handle, name string) *link {
	id := strconv.Itoa(h.id)
	switch h.kind {
	case media.KindSeason:
		id = fmt.Sprintf("%d/%d", h.titleID, h.id)
	case kindRootFolder:
		id = h.key
	}
	return &link{t.mint(kind, h), t.app, h.kind, id, name}
}

// titleLink is nil for a row that the app has matched to no title.
func (t *task) titleLink(id, externalID int, name string) *link {
	if id <= 0 {
		return nil
	}
	return t.link(ref.Media, handle{kind: t.arr.TitleKind(), id: id, titleID: id, externalID: externalID}, name)
}

func (t *task) episodeLink(e media.Episode) *link {
	if e.ID <= 0 {
		return nil
	}
	// Without a name its id would be shown, and be taken for its number.
	name := "number unknown"
	if e.Number > 0 || e.Season > 0 {
		name = e.Code()
	}
	return t.link(ref.Media, episodeHandle(e), name)
}

func episodeHandle(e media.Episode) handle {
	return handle{kind: media.KindEpisode, id: e.ID, titleID: e.SeriesID, externalID: e.SeriesTVDB}
}

func (t *task) episodeLinks(episodes []media.Episode) (links []*link) {
	for _, e := range episodes {
		if l := t.episodeLink(e); l != nil {
			links = append(links, l)
		}
	}
	return links
}

func resolve(c *catalog.Call, token string) (*handle, error) {
	value, _ := c.Refs.Resolve(token)
	if title, ok := value.(*titles.Record); ok && c.Stack.Arr(title.Instance) != nil {
		value = &handle{
			instance: title.Instance, address: title.Address, kind: c.Stack.Arr(title.Instance).TitleKind(),
			id: title.ID, titleID: title.ID, externalID: title.ExternalID,
		}
	}

	if h, ok := value.(*handle); ok {
		if arr := c.Stack.Arr(h.instance); arr != nil && arr.URL.String() == h.address.String() {
			return h, nil
		}
	}
	return nil, fault.New(fault.StaleReference, "The reference %s is unknown or has expired.", token).Fix("Query again for a current one.")
}

// fileMark tells a file from another that has come to have its id.
func fileMark(file media.File) string { return fmt.Sprint(file.Size, " ", file.Added) }

// checkReferences fails if the id behind a reference has become another record's. One that is just gone is left to the operation.
func (t *task) checkReferences() error {
	for _, token := range t.References {
		same, err := t.isSameRecord(t.held[token])
		if err != nil && !fault.Is(err, fault.StaleReference) {
			return err
		}
		if err == nil && !same {
			return fault.New(fault.StaleReference, "%s has given the id behind %s to another record, as a restore does, so nothing was done.", t.arr.Name, token).
				Fix("Query again for a current reference.")
		}
	}
	return nil
}

func (t *task) isSameRecord(h *handle) (bool, error) {
	if h.externalID == 0 {
		return true, nil
	}

	switch h.kind {
	case media.KindCollection:
		record, err := t.Facts.Record(t.arr, h.kind, h.id)
		return err == nil && record.Title.ExternalID() == h.externalID, err
	case media.KindEpisode:
		episode, err := t.Facts.Episode(t.arr, h.id)
		return episode.SeriesID == h.titleID && episode.SeriesTVDB == h.externalID, err
	case ops.FileKind(t.arr):
		file, err := t.Facts.File(t.arr, h.id)
		if err != nil || file.TitleID != h.titleID || fileMark(file) != h.key {
			return false, err
		}
	}

	title, err := t.Facts.Title(t.arr, h.titleID)
	return err == nil && title.ExternalID() == h.externalID, err
}

// want returns the handle behind an argument, which must be of one of the kinds.
func (t *task) want(argument, token string, kinds ...media.Kind) (*handle, error) {
	h := t.held[token]
	if !slices.Contains(kinds, h.kind) {
		return nil, fault.New(fault.InvalidInput, "%s is a reference of kind %s.", argument, h.kind).Fix("Give one of kind %s.", kindList(kinds))
	}
	return h, nil
}

// ids returns the ids behind a list argument whose references must all be of one kind.
func (t *task) ids(argument string, tokens []string, kind media.Kind) (ids []int, err error) {
	for _, token := range tokens {
		h, err := t.want(argument, token, kind)
		if err != nil {
			return nil, err
		}
		ids = append(ids, h.id)
	}
	return ids, nil
}

func kindList(kinds []media.Kind) string {
	return strings.Join(lists.Map(kinds, func(kind media.Kind) string { return string(kind) }), " or ")
}
