package apps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack/library"
)

type lidarrAddInput struct {
	Artist   string `json:"artist" arg:"len=200" doc:"whole name, or mbid from lookup"`
	Album    string `json:"album" arg:"len=200" doc:"whole title, or mbid from lookup"`
	Monitor  string `json:"monitor" arg:"enum=all,future,missing,existing,latest,first,none" doc:"which of a whole artist's albums; all by default"`
	Search   *bool  `json:"search" doc:"at once; by default for an album, not for a whole artist"`
	Folder   string `json:"rootFolder" arg:"len=200" doc:"for a new artist; see status"`
	Quality  string `json:"qualityProfile" arg:"len=200" doc:"likewise"`
	Metadata string `json:"metadataProfile" arg:"len=200" doc:"likewise"`
}

func lidarrAdd(ctx context.Context, t onLidarr, in *lidarrAddInput) (*gate.Change, error) {
	switch {
	case in.Album != "" && in.Monitor != "":
		return nil, fault.New(fault.InvalidInput, "monitor is for a whole artist, and album is given.").
			Fix("Give album alone for that album. Give monitor alone only if the user wants more of the artist.")
	case in.Album != "":
		return lidarrAddAlbum(ctx, t, in)
	case in.Artist != "":
		return lidarrAddArtist(ctx, t, in)
	}
	return nil, fault.New(fault.InvalidInput, "There is nothing to add.").Fix("Give artist, album or both.")
}

// exactly picks the one result of a lookup that fits. A lookup is fuzzy, so the nearest thing is never added.
func exactly[T any](noun string, found []T, fits func(T) bool, as func(T) candidate) (chosen T, err error) {
	fitting := lists.Where(found, fits)
	switch {
	case len(fitting) == 1:
		return fitting[0], nil
	case len(fitting) > 1:
		return chosen, fault.New(fault.InvalidInput, "More than one %s has that name.", noun).Fix("Give %s as one's mbid: %s.", noun, listCandidates(fitting, as))
	case len(found) > 0:
		return chosen, fault.New(fault.InvalidInput, "No %s has exactly that name.", noun).Fix("If it is one of these, give %s as its mbid: %s.", noun, listCandidates(found, as))
	}
	return chosen, fault.New(fault.InvalidInput, "Lidarr's metadata service knows no such %s.", noun).Fix("Check the spelling, or try lookup.")
}

func answersTo(wanted, name, mbid string) bool {
	folded := library.Fold(wanted)
	return strings.EqualFold(wanted, mbid) || wanted == name || folded != "" && folded == library.Fold(name)
}

// settle gives a new artist its root folder and profiles: as asked, else as bosun's settings say, else the folder's own defaults.
func (in *lidarrAddInput) settle(ctx context.Context, t onLidarr, artist *media.Artist) (words string, err error) {
	folders, err := t.Client.Folders(ctx)
	if err != nil {
		return "", err
	}
	asFolder := func(f media.MusicFolder) candidate {
		return candidate{fmt.Sprint(f.ID), []string{f.Name, f.Defaults.Path}}
	}
	wanted := cmp.Or(in.Folder, t.RootFolder)
	switch {
	case len(folders) == 0:
		return "", fault.New(fault.Conflict, "%s has no root folder.", t.Name).Fix("Add one under Settings > Media Management in Lidarr.")
	case wanted == "" && len(folders) > 1:
		return "", fault.New(fault.InvalidInput, "%s has several root folders.", t.Name).Fix("Give rootFolder as one of: %s.", listCandidates(folders, asFolder))
	}
	folder, err := choose("root folder", cmp.Or(wanted, folders[0].Defaults.Path), folders, asFolder)
	if err != nil {
		return "", err
	}
	if !folder.Accessible {
		return "", fault.New(fault.Conflict, "Lidarr cannot reach the root folder %q.", folder.Name).Fix("Mount it, or give another rootFolder.")
	}
	profile := func(noun, wanted string, id *int, read func(context.Context) ([]media.Named, error)) (string, error) {
		profiles, err := read(ctx)
		if err != nil {
			return "", err
		}
		if at := slices.IndexFunc(profiles, func(p media.Named) bool { return p.ID == *id }); wanted == "" && at >= 0 {
			return profiles[at].Name, nil
		}
		chosen, err := choose(noun, wanted, profiles, byName)
		*id = chosen.ID
		return chosen.Name, err
	}
	artist.Home = folder.Defaults
	quality, err := profile("quality profile", cmp.Or(in.Quality, t.QualityProfile), &artist.Home.QualityProfile, t.Client.QualityProfiles)
	if err != nil {
		return "", err
	}
	metadata, err := profile("metadata profile", in.Metadata, &artist.Home.MetadataProfile, t.Client.MetadataProfiles)
	return fmt.Sprintf("in %q with the quality profile %q and the metadata profile %q", folder.Name, quality, metadata), err
}

func artistName(a media.Artist) string {
	if a.About == "" {
		return a.Name
	}
	return fmt.Sprintf("%s (%s)", a.Name, a.About)
}

func lidarrAddArtist(ctx context.Context, t onLidarr, in *lidarrAddInput) (*gate.Change, error) {
	found, err := t.Client.LookupArtists(ctx, in.Artist)
	if err != nil {
		return nil, err
	}
	artist, err := exactly("artist", found, func(a media.Artist) bool { return answersTo(in.Artist, a.Name, a.MBID) },
		func(a media.Artist) candidate { return candidate{a.MBID, []string{artistName(a)}} })
	if err != nil {
		return nil, err
	}
	subject := "artist " + artist.MBID
	if artist.ID > 0 {
		return steps(t.already(subject, fmt.Sprintf("%q is already in the library, and is left as it is. Give album to get one, or use search for the missing ones.", artist.Name))), nil
	}
	home, err := in.settle(ctx, t, &artist)
	if err != nil {
		return nil, err
	}
	monitor := cmp.Or(in.Monitor, "all")
	search := in.Search != nil && *in.Search

	step := gate.NewStep(t.Instance, subject, "add "+gate.Digest(artist.Home, monitor, search))
	step.Say(gate.Consequential, "Add %q %s. Albums to monitor: %s.%s", artistName(artist), home, monitor, searchWords(search))
	step.Send = func(ctx context.Context) error { return t.Client.AddArtist(ctx, artist, monitor, search) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := t.Client.LookupArtists(ctx, artist.MBID)
		return len(now) == 1 && now[0].ID > 0, err
	}
	return steps(step), nil
}

func searchWords(search bool) string {
	if search {
		return " A search follows, and grabs the best it finds."
	}
	return " No search follows."
}

func lidarrAddAlbum(ctx context.Context, t onLidarr, in *lidarrAddInput) (*gate.Change, error) {
	term := in.Album
	if !upstream.IsUUID(in.Album) && !upstream.IsUUID(in.Artist) {
		term = strings.TrimSpace(in.Artist + " " + in.Album)
	}
	found, err := t.Client.LookupAlbums(ctx, term)
	if err != nil {
		return nil, err
	}
	album, err := exactly("album", found, func(a media.Album) bool {
		return answersTo(in.Album, a.Title, a.MBID) && (in.Artist == "" || answersTo(in.Artist, a.Artist.Name, a.Artist.MBID))
	}, func(a media.Album) candidate {
		return candidate{a.MBID, []string{strings.TrimSpace(fmt.Sprintf("%s by %s, %s %.4s", a.Title, a.ArtistName, a.Type, a.Released))}}
	})
	if err != nil {
		return nil, err
	}
	search, change := in.Search == nil || *in.Search, &gate.Change{}
	if album.Artist.ID > 0 && !album.Artist.Monitored {
		change.Warnings = append(change.Warnings, album.ArtistName+" is not monitored, so Lidarr grabs this album only when told to search.")
	}
	if album.Artist.ID > 0 && in.Folder+in.Quality+in.Metadata != "" {
		change.Warnings = append(change.Warnings, album.ArtistName+" is already in the library, and keeps its root folder and profiles.")
	}
	if album.ID > 0 {
		change.Steps, err = wantAlbum(ctx, t, album, search)
		return change, err
	}
	summary := fmt.Sprintf("Add %s.", albumName(album))
	if album.Artist.ID == 0 {
		home, err := in.settle(ctx, t, &album.Artist)
		if err != nil {
			return nil, err
		}
		summary += fmt.Sprintf(" The artist is added too, %s, and no other album is monitored.", home)
	}

	step := gate.NewStep(t.Instance, "album "+album.MBID, "add "+gate.Digest(album.Artist.Home, search))
	step.Say(gate.Consequential, "%s%s", summary, searchWords(search))
	step.Send = func(ctx context.Context) error { return t.Client.AddAlbum(ctx, album, search) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := t.Client.LookupAlbums(ctx, album.MBID)
		return len(now) == 1 && now[0].Monitored, err
	}

	change.Steps = []*gate.Step{step}
	return change, nil
}

// wantAlbum gets an album that Lidarr lists already, as it does most of a known artist's.
func wantAlbum(ctx context.Context, t onLidarr, album media.Album, search bool) ([]*gate.Step, error) {
	// A lookup does not count tracks.
	albums, err := t.Client.Albums(ctx, album.Artist.ID)
	if err != nil {
		return nil, err
	}
	subject := "album " + album.MBID
	if slices.ContainsFunc(albums, func(a media.Album) bool { return a.ID == album.ID && a.Files > 0 && a.Files >= a.Wanted }) {
		return []*gate.Step{t.already(subject, albumName(album)+" is already on disk.")}, nil
	}

	monitoring := t.already(subject, albumName(album)+" is already monitored.")
	if !album.Monitored {
		monitoring = monitorAlbum(t, subject, album)
	}
	if !search {
		return []*gate.Step{monitoring}, nil
	}

	searching := albumSearch(t, album)
	searching.Requires = []*gate.Step{monitoring}
	return []*gate.Step{monitoring, searching}, nil
}

func monitorAlbum(t onLidarr, subject string, album media.Album) *gate.Step {
	step := gate.NewStep(t.Instance, subject, "monitor")
	step.Say(gate.Consequential, "Monitor %s.", albumName(album))
	step.SafeToRepeat = true

	step.Send = func(ctx context.Context) error { return t.Client.Monitor(ctx, album.ID) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := t.Client.Albums(ctx, album.Artist.ID)
		return slices.ContainsFunc(now, func(a media.Album) bool { return a.ID == album.ID && a.Monitored }), err
	}
	return step
}
