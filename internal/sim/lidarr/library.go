package lidarr

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/servarr"
)

type artist struct {
	id, quality, metadata int
	mbid, name, about     string
	monitored             bool
	albums                []*Album
	// A new artist gets its albums, and its options are applied, only at the next step.
	refreshing bool
	newItems   string
	options    *addOptions
}

type addOptions struct {
	Monitor                string
	AlbumsToMonitor        []string
	SearchForMissingAlbums bool
}

// Album is a record that the metadata service knows.
type Album struct {
	Monitored, OnDisk bool

	id                 int
	artist             *artist
	mbid, title        string
	released           time.Time
	lossy, searchOnAdd bool
}

func (a *App) albums() (all []*Album) {
	for _, r := range a.artists {
		all = append(all, r.albums...)
	}
	return all
}

// Album returns the album with that MusicBrainz id, as it is now.
func (a *App) Album(mbid string) (album Album) {
	a.Locked(func() { album = *servarr.Filter(a.albums(), func(b *Album) bool { return b.mbid == mbid })[0] })
	return album
}

// Forget takes an album out of the library, as a metadata profile does with a single.
func (a *App) Forget(mbid string) {
	a.Locked(func() { servarr.Filter(a.albums(), func(b *Album) bool { return b.mbid == mbid })[0].id = 0 })
}

func (a *App) isMissing(b *Album) bool {
	return b.id > 0 && b.Monitored && b.artist.monitored && !b.OnDisk
}

func statistics(albums ...*Album) object {
	listed, wanted, files := 0, 0, 0
	for _, b := range servarr.Filter(albums, func(b *Album) bool { return b.id > 0 }) {
		if listed++; b.Monitored || b.OnDisk {
			wanted += tracks
		}
		if b.OnDisk {
			files += tracks
		}
	}
	return object{"trackCount": wanted, "trackFileCount": files, "totalTrackCount": listed * tracks, "sizeOnDisk": files * (albumSize / tracks)}
}

func renderArtist(r *artist) object {
	o := object{
		"artistName": r.name, "foreignArtistId": r.mbid, "disambiguation": r.about, "status": "continuing", "monitored": r.monitored,
		"qualityProfileId": r.quality, "metadataProfileId": r.metadata,
		"images": []object{{"coverType": "poster", "url": "https://" + host.SecretHost + "/poster.jpg"}},
	}
	if r.id > 0 {
		o["id"], o["path"] = r.id, root+"/"+r.name
	}
	return o
}

func renderAlbum(b *Album) object {
	o := object{"title": b.title, "foreignAlbumId": b.mbid, "artistId": b.artist.id, "albumType": "Album", "releaseDate": b.released, "monitored": b.Monitored, "artist": renderArtist(b.artist)}
	if b.id > 0 {
		o["id"] = b.id
	}
	return o
}

// counted is an album outside a lookup, which has no statistics.
func counted(b *Album) object {
	o := renderAlbum(b)
	o["statistics"] = statistics(b)
	return o
}

// finds is the metadata service's search, which any one word satisfies.
func finds(r *request, mbid, text string) bool {
	term := strings.ToLower(r.String("term"))
	if id, ok := strings.CutPrefix(term, "lidarr:"); ok {
		return id == mbid
	}
	return slices.ContainsFunc(strings.Fields(term), func(word string) bool { return slices.Contains(strings.Fields(strings.ToLower(text)), word) })
}

func (a *App) routeLibrary() {
	a.Route("GET artist", func(*request) reply {
		return servarr.OK(servarr.Map(servarr.Filter(a.artists, func(r *artist) bool { return r.id > 0 }), func(r *artist) object {
			o, counts := renderArtist(r), statistics(r.albums...)
			o["statistics"], counts["albumCount"] = counts, counts["totalTrackCount"].(int)/tracks
			return o
		}))
	})
	a.Route("GET album", func(r *request) reply {
		return servarr.OK(servarr.Map(servarr.Filter(a.albums(), func(b *Album) bool { return b.id > 0 && r.Int("artistId", b.artist.id) == b.artist.id }), counted))
	})
	a.Route("GET artist/lookup", func(r *request) reply {
		return servarr.OK(servarr.Map(servarr.Filter(a.artists, func(x *artist) bool { return finds(r, x.mbid, x.name) }), renderArtist))
	})
	a.Route("GET album/lookup", func(r *request) reply {
		return servarr.OK(servarr.Map(servarr.Filter(a.albums(), func(b *Album) bool { return finds(r, b.mbid, b.artist.name+" "+b.title) }), renderAlbum))
	})
	for path, wanted := range map[string]func(*Album) bool{"missing": a.isMissing, "cutoff": func(b *Album) bool { return b.lossy }} {
		a.Route("GET wanted/"+path, func(r *request) reply {
			return servarr.Paged(servarr.ReadPage(r), servarr.Filter(a.albums(), wanted), func(b *Album) object {
				o := counted(b)
				if !r.Bool("includeArtist", false) {
					delete(o, "artist")
				}
				return o
			}, servarr.ByTime("releaseDate", func(b *Album) time.Time { return b.released }))
		})
	}
	a.Route("POST artist", a.postArtist)
	a.Route("POST album", a.postAlbum)
	a.Route("PUT album/monitor", func(r *request) reply {
		var body struct {
			AlbumIDs  []int
			Monitored bool
		}
		r.Decode(&body)
		chosen := servarr.Filter(a.albums(), func(b *Album) bool { return b.id > 0 && slices.Contains(body.AlbumIDs, b.id) })
		for _, b := range chosen {
			b.Monitored = body.Monitored
		}
		return servarr.Accepted(servarr.Map(chosen, counted))
	})
}

type artistBody struct {
	ForeignArtistID, ArtistName, Path, RootFolderPath, MonitorNewItems string
	QualityProfileID, MetadataProfileID                                int
	Monitored                                                          bool
	AddOptions                                                         *addOptions
}

// validate holds even a known artist, nested in an album, to a path and both profiles.
func (a *App) validate(body artistBody, v *servarr.Validation) *artist {
	for property, id := range map[string]int{"QualityProfileId": body.QualityProfileID, "MetadataProfileId": body.MetadataProfileID} {
		if id < 1 || id > 2 {
			v.Fail(property, "ProfileExistsValidator", id, "Profile does not exist")
		}
	}
	if body.Path == root {
		v.Fail("Path", "RootFolderValidator", body.Path, "Path is already configured as a root folder")
	} else if body.Path == "" && body.RootFolderPath != root {
		v.Fail("RootFolderPath", "RootFolderExistsValidator", body.RootFolderPath, "Root folder does not exist")
	}
	known := servarr.Filter(a.artists, func(r *artist) bool { return r.mbid == body.ForeignArtistID })
	if len(known) == 0 {
		v.Fail("MusicbrainzId", "", body.ForeignArtistID, "An artist with this ID was not found")
	}
	v.Enforce()
	return known[0]
}

// add leaves an artist unmonitored if none of its albums is to be.
func (a *App) add(r *artist, body artistBody) {
	r.id, r.quality, r.metadata, r.options, r.refreshing = a.nextID(), body.QualityProfileID, body.MetadataProfileID, body.AddOptions, true
	r.monitored, r.newItems = body.Monitored && (r.options == nil || r.options.Monitor != "none"), cmp.Or(body.MonitorNewItems, "all")
}

func (a *App) postArtist(r *request) reply {
	var body artistBody
	var v servarr.Validation
	r.Decode(&body)
	chosen := a.validate(body, &v)
	if chosen.id > 0 {
		v.Fail("ForeignArtistId", "ArtistExistsValidator", body.ForeignArtistID, "This artist has already been added.")
	}
	v.Enforce()
	a.add(chosen, body)
	return servarr.Created(renderArtist(chosen))
}

func (a *App) postAlbum(r *request) reply {
	var body struct {
		ForeignAlbumID string
		Monitored      bool
		Artist         artistBody
		AddOptions     struct{ SearchForNewAlbum bool }
	}
	var v servarr.Validation
	r.Decode(&body)
	owner := a.validate(body.Artist, &v)
	known := servarr.Filter(owner.albums, func(b *Album) bool { return b.mbid == body.ForeignAlbumID && b.id == 0 })
	if len(known) == 0 {
		v.Fail("ForeignAlbumId", "AlbumExistsValidator", body.ForeignAlbumID, "This album has already been added.")
	}
	v.Enforce()
	if owner.id == 0 {
		a.add(owner, body.Artist)
	}
	b := known[0]
	b.id, b.Monitored, b.searchOnAdd, owner.refreshing = a.nextID(), body.Monitored, body.AddOptions.SearchForNewAlbum, true
	return servarr.Created(counted(b))
}

// refresh lists an artist's albums. Then a new artist's options, if it has any, take the place of an album's own search.
func (a *App) refresh(r *artist) {
	options := r.options
	r.refreshing, r.options = false, nil
	for i, b := range r.albums {
		if b.id == 0 {
			b.id, b.Monitored = a.nextID(), r.newItems != "none"
		}
		switch {
		case options == nil && b.searchOnAdd:
			b.searchOnAdd = false
			a.grab(func(other *Album) bool { return other == b })
		case options == nil:
		case len(options.AlbumsToMonitor) > 0:
			b.Monitored = slices.Contains(options.AlbumsToMonitor, b.mbid)
		case options.Monitor != "unknown":
			b.Monitored = map[string]bool{"all": true, "missing": true, "first": i == 0, "latest": i == len(r.albums)-1}[options.Monitor]
		}
	}
	if options != nil && options.SearchForMissingAlbums {
		a.Push("MissingAlbumSearch", "unspecified", artistCommand{r.id})
	}
}
