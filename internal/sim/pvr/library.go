package pvr

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"bosun/internal/sim/servarr"
)

// titleInput is what the apps read from a posted series or movie. All else is dropped.
type titleInput struct {
	ID, TvdbID, TmdbID, QualityProfileID             int
	Title, Path, RootFolderPath                      string
	Monitored                                        *bool
	SeasonFolder                                     bool
	SeriesType, MonitorNewItems, MinimumAvailability string
	Tags                                             []int
	Seasons                                          []seasonResource
	AddOptions                                       *addOptions
}

type addOptions struct {
	Monitor                      string `json:"monitor"`
	SearchForMissingEpisodes     bool   `json:"searchForMissingEpisodes,omitempty"`
	SearchForCutoffUnmetEpisodes bool   `json:"searchForCutoffUnmetEpisodes,omitempty"`
	SearchForMovie               bool   `json:"searchForMovie,omitempty"`
}

func seriesType(value, fallback string) string {
	return servarr.Enum("$.seriesType", value, fallback, "standard", "daily", "anime")
}

func newItemsRule(value, fallback string) string {
	return servarr.Enum("$.monitorNewItems", value, fallback, "all", "none")
}

func availability(value, fallback string) string {
	return servarr.Enum("$.minimumAvailability", value, fallback, "tba", "announced", "inCinemas", "released")
}

// readTitle fills in the defaults: a movie is monitored unless it says otherwise, a series is not.
func (a *App) readTitle(r *request) titleInput {
	var in titleInput
	r.Decode(&in)
	in.Monitored = cmp.Or(in.Monitored, new(!a.tv))
	in.SeriesType, in.MonitorNewItems = seriesType(in.SeriesType, "standard"), newItemsRule(in.MonitorNewItems, "all")
	in.MinimumAvailability = availability(in.MinimumAvailability, "released")
	if o := in.AddOptions; o != nil {
		members := strings.Fields(a.word(
			"unknown all future missing existing firstSeason lastSeason latestSeason pilot recent monitorSpecials unmonitorSpecials none skip",
			"movieOnly movieAndCollection none"))
		o.Monitor = servarr.Enum("$.addOptions.monitor", o.Monitor, members[0], members...)
	}
	return in
}

func (a *App) routeLibrary() {
	a.Route("GET "+a.noun, a.listTitles)
	a.Route("GET "+a.noun+"/{id}", func(r *request) reply { return servarr.OK(a.renderTitle(servarr.Found(a.titles[r.ID]), complete)) })
	a.Route("POST "+a.noun, a.addTitle)
	a.Route("PUT "+a.noun+"/{id}", a.updateTitle)
	a.Route("PUT "+a.noun+"/editor", a.editTitles)
	a.Route("DELETE "+a.noun+"/{id}", func(r *request) reply {
		deleteFiles, exclude := r.Bool("deleteFiles", false), r.Bool(a.word("addImportListExclusion", "addImportExclusion"), false)
		if a.tv {
			servarr.Rows(a.titles, []int{r.ID})
		}
		a.deleteTitle(a.title(r.ID), deleteFiles, exclude)
		return servarr.OK(nil)
	})
	a.Route("DELETE "+a.noun+"/editor", func(r *request) reply {
		in, titles := a.readEditor(r)
		for _, t := range titles {
			a.deleteTitle(t, in.DeleteFiles, a.tv && in.AddImportListExclusion || !a.tv && in.AddImportExclusion)
		}
		return servarr.OK(object{})
	})
}

func (a *App) listTitles(r *request) reply {
	var titles []*title
	if key := a.word("tvdbId", "tmdbId"); !r.Has(key) {
		titles = inOrder(a.titles, nil)
	} else if t := a.byExternal[r.Int(key, 0)]; t != nil {
		titles = []*title{t}
	}
	list := make(servarr.EncodedList, len(titles))
	var wg sync.WaitGroup
	share := max(500, len(titles)/runtime.GOMAXPROCS(0)+1)
	for from := 0; from < len(titles); from += share {
		wg.Go(func() {
			for i := from; i < min(from+share, len(titles)); i++ {
				list[i] = a.encodeTitle(titles[i])
			}
		})
	}
	wg.Wait()
	return servarr.OK(list)
}

func (a *App) encodeTitle(t *title) []byte {
	if t.encoded != nil {
		return t.encoded
	}
	encoded := servarr.Encode(a.renderTitle(t, complete))
	if t.generated {
		t.encoded = encoded
	}
	return encoded
}

func (a *App) addTitle(r *request) reply {
	in := a.readTitle(r)
	externalID, property := in.TmdbID, a.word("TvdbId", "TmdbId")
	if a.tv {
		externalID = in.TvdbID
	}
	var v servarr.Validation
	if in.Path != "" || in.RootFolderPath == "" {
		a.validatePath(&v, in.Path, 0)
	}
	a.validateProfile(&v, in.QualityProfileID)
	if in.Path == "" {
		a.validateRoot(&v, in.RootFolderPath)
	}
	if in.Title == "" && (a.tv || externalID <= 0) {
		v.Fail("Title", "NotEmptyValidator", in.Title, "'Title' must not be empty.")
	}
	if externalID <= 0 {
		v.Fail(property, a.word("GreaterThanValidator", "NotEmptyValidator"), externalID, a.word("'Tvdb Id' must be greater than '0'.", "'Tmdb Id' must not be empty."))
	} else if a.byExternal[externalID] != nil {
		v.Fail(property, a.model+"ExistsValidator", externalID, "This "+a.noun+" has already been added")
	}
	v.Enforce()

	m := a.catalogue[externalID]
	if m == nil {
		v.Fail(property, "", externalID, "A "+a.noun+" with this ID was not found. Path: "+in.Path)
		v.Enforce()
	}
	if in.Path == "" {
		in.Path = path.Join(in.RootFolderPath, a.folderName(m))
		a.validatePath(&v, in.Path, 0)
		v.Enforce()
	}
	t := a.candidate(m)
	if len(in.Seasons) == 0 {
		in.Seasons = a.renderSeasons(t)
	}
	t.assign(in)
	t.added = a.Now()
	if a.tv && t.options != nil && t.options.Monitor == "none" {
		t.monitored = false
	}
	a.insert(t)
	a.addCollectionOf(t)
	a.Push("Refresh"+a.model, "unspecified", a.selection(t))
	return servarr.Created(a.renderTitle(t, complete))
}

func (a *App) renderSeasons(t *title) []seasonResource {
	if !a.tv {
		return nil
	}
	return a.renderSeries(t, embedded).Seasons
}

// insert puts a title in the library. A series has no episodes until it is refreshed.
func (a *App) insert(t *title) {
	t.id = next(&a.last.title)
	a.titles[t.id], a.byExternal[t.externalID], a.catalogue[t.externalID] = t, t, t.metadata
	if !a.tv {
		t.items = []*item{{id: t.id, title: t, monitored: true}}
		a.items[t.id] = t.items[0]
	}
}

// assign replaces every editable field, so whatever a PUT leaves out is lost.
func (t *title) assign(in titleInput) {
	t.path, t.profileID, t.monitored, t.tags = path.Clean(in.Path), in.QualityProfileID, *in.Monitored, tagSet(in.Tags)
	t.seriesType, t.monitorNewItems, t.seasonFolder = in.SeriesType, in.MonitorNewItems, in.SeasonFolder
	t.minimumAvailability = in.MinimumAvailability
	before := t.seasonMonitored
	t.seasonMonitored = map[int]bool{}
	for _, s := range in.Seasons {
		t.seasonMonitored[s.SeasonNumber] = s.Monitored
		if was, known := before[s.SeasonNumber]; known && was != s.Monitored {
			for _, i := range t.season(s.SeasonNumber) {
				i.monitored = s.Monitored
			}
		}
	}
	if t.id == 0 {
		t.options = in.AddOptions
	}
	t.changed()
}

func (a *App) updateTitle(r *request) reply {
	in, moveFiles := a.readTitle(r), r.Bool("moveFiles", false)
	id := cmp.Or(in.ID, r.ID)
	var v servarr.Validation
	a.validatePath(&v, in.Path, id)
	a.validateProfile(&v, in.QualityProfileID)
	v.Enforce()
	t := a.title(id)
	if moveFiles {
		a.Push("Move"+a.model, "manual", moveArgs{a.owner(t), t.path, in.Path})
	}
	if a.tv && in.SeriesType != t.seriesType {
		a.Push("RefreshSeries", "unspecified", a.selection(t))
	}
	t.assign(in)
	return servarr.Accepted(a.renderTitle(t, complete))
}

type editorInput struct {
	SeriesIDs, MovieIDs, Tags                                          []int
	Monitored, SeasonFolder                                            *bool
	QualityProfileID                                                   *int
	SeriesType, MonitorNewItems, MinimumAvailability                   string
	RootFolderPath, ApplyTags                                          string
	MoveFiles, DeleteFiles, AddImportListExclusion, AddImportExclusion bool
}

func (a *App) readEditor(r *request) (editorInput, []*title) {
	var in editorInput
	r.Decode(&in)
	in.SeriesType, in.MonitorNewItems = seriesType(in.SeriesType, ""), newItemsRule(in.MonitorNewItems, "")
	in.MinimumAvailability = availability(in.MinimumAvailability, "")
	in.ApplyTags = servarr.Enum("$.applyTags", in.ApplyTags, "add", "add", "remove", "replace")
	ids := in.MovieIDs
	if a.tv {
		ids = in.SeriesIDs
	}
	if ids == nil {
		panic(servarr.Crash("Value cannot be null. (Parameter 'source')"))
	}
	return in, servarr.Rows(a.titles, ids)
}

func (a *App) editTitles(r *request) reply {
	in, titles := a.readEditor(r)
	var v servarr.Validation
	if in.RootFolderPath != "" {
		a.validateRoot(&v, in.RootFolderPath)
	}
	if in.QualityProfileID != nil {
		a.validateProfile(&v, *in.QualityProfileID)
	}
	v.Enforce()
	var moves []moveArgs
	for _, t := range titles {
		t.edit(in)
		if in.RootFolderPath == "" {
			continue
		}
		folder := path.Base(t.path)
		if in.MoveFiles {
			folder = a.folderName(t.metadata)
			moves = append(moves, moveArgs{owner: a.owner(t), SourcePath: t.path})
		}
		t.path = path.Join(in.RootFolderPath, folder)
	}
	if len(moves) > 0 {
		a.Push("BulkMove"+a.model, "unspecified", a.newBulkMove(moves, in.RootFolderPath))
	}
	return servarr.Accepted(servarr.Map(titles, func(t *title) any { return a.renderTitle(t, embedded) }))
}

func (t *title) edit(in editorInput) {
	t.monitored, t.seasonFolder = *cmp.Or(in.Monitored, &t.monitored), *cmp.Or(in.SeasonFolder, &t.seasonFolder)
	t.profileID = *cmp.Or(in.QualityProfileID, &t.profileID)
	t.seriesType, t.monitorNewItems = cmp.Or(in.SeriesType, t.seriesType), cmp.Or(in.MonitorNewItems, t.monitorNewItems)
	t.minimumAvailability = cmp.Or(in.MinimumAvailability, t.minimumAvailability)
	switch {
	case in.Tags == nil:
	case in.ApplyTags == "add":
		t.tags = tagSet(slices.Concat(t.tags, in.Tags))
	case in.ApplyTags == "remove":
		t.tags = servarr.Filter(t.tags, func(tag int) bool { return !slices.Contains(in.Tags, tag) })
	default:
		t.tags = tagSet(in.Tags)
	}
	t.changed()
}

func (a *App) deleteTitle(t *title, deleteFiles, exclude bool) {
	delete(a.titles, t.id)
	delete(a.byExternal, t.externalID)
	for _, i := range t.items {
		delete(a.items, i.id)
		if i.file != nil {
			delete(a.files, i.file.id)
		}
	}
	a.forgetHistory(t)
	a.orphanDownloads(t)
	if deleteFiles {
		a.scheduleDeletion(t.path)
	}
	if exclude {
		a.exclude(t.metadata)
	}
}
