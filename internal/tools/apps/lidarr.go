package apps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"bosun/internal/apps/lidarr"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack/library"
)

type onLidarr = target[*lidarr.Client]

func lidarrOperations() []*catalog.Operation {
	return []*catalog.Operation{
		read("lidarr.status", "Version, health warnings, root folders and profiles.", lidarrStatus),
		read("lidarr.library", "The artists in the library.", searchable(artistsByName, func(a media.Artist) string { return a.Name })),
		read("lidarr.albums", "One artist's albums, oldest first, with the tracks on disk.", lidarrAlbums),
		read("lidarr.lookup", "Find artists or albums to add. Those with an id are in the library.", lidarrLookup),
		read("lidarr.wanted", "Monitored albums that lack tracks or could be upgraded.", lidarrWanted),
		read("lidarr.queue", "Downloads, with any trouble.",
			func(ctx context.Context, t onLidarr, paging *catalog.Paging) (listing[media.MusicDownload], error) {
				return pageOf(ctx, t, *paging, t.Client.Queue)
			}),
		change("lidarr.add", "Get one album or, without album, add an artist.", gate.Write, lidarrAdd),
		change("lidarr.search", "Search the indexers for one album, or for an artist's missing ones, and grab the best.", gate.Write, lidarrSearch),
	}
}

type lidarrStatusAnswer struct {
	Version  string               `json:"version"`
	Health   *[]media.Health      `json:"health,omitzero"`
	Folders  *[]media.MusicFolder `json:"rootFolders,omitzero"`
	Quality  *[]media.Named       `json:"qualityProfiles,omitzero"`
	Metadata *[]media.Named       `json:"metadataProfiles,omitzero"`
	gaps
}

func lidarrStatus(ctx context.Context, t onLidarr, _ *none) (out lidarrStatusAnswer, err error) {
	if out.Version, err = t.Client.Check(ctx, 0); err != nil {
		return out, err
	}
	out.Health = part(&out.gaps, "health", func() ([]media.Health, error) { return t.Client.Health(ctx) })
	out.Folders = part(&out.gaps, "rootFolders", func() ([]media.MusicFolder, error) { return t.Client.Folders(ctx) })
	out.Quality = part(&out.gaps, "qualityProfiles", func() ([]media.Named, error) { return t.Client.QualityProfiles(ctx) })
	out.Metadata = part(&out.gaps, "metadataProfiles", func() ([]media.Named, error) { return t.Client.MetadataProfiles(ctx) })
	return out, nil
}

func artistsByName(c *lidarr.Client, ctx context.Context) ([]media.Artist, error) {
	artists, err := c.Artists(ctx)
	slices.SortStableFunc(artists, func(a, b media.Artist) int { return cmp.Compare(library.Fold(a.Name), library.Fold(b.Name)) })
	return artists, err
}

// lidarrArtist finds an artist in the library, with its albums.
func lidarrArtist(ctx context.Context, t onLidarr, name string) (artist media.Artist, albums []media.Album, err error) {
	artists, err := t.Client.Artists(ctx)
	if err != nil {
		return artist, nil, err
	}
	artist, err = choose("artist in the library", name, artists, func(a media.Artist) candidate { return candidate{fmt.Sprint(a.ID), []string{a.Name, a.MBID}} })
	if err != nil {
		return artist, nil, err
	}
	albums, err = t.Client.Albums(ctx, artist.ID)
	slices.SortStableFunc(albums, func(a, b media.Album) int { return cmp.Compare(a.Released, b.Released) })
	return artist, albums, err
}

type lidarrAlbumsInput struct {
	Artist string `json:"artist" arg:"required len=200" doc:"name or id"`
	catalog.Paging
}

func lidarrAlbums(ctx context.Context, t onLidarr, in *lidarrAlbumsInput) (listing[media.Album], error) {
	return pageOfAll(t, in.Paging, func() ([]media.Album, error) {
		_, albums, err := lidarrArtist(ctx, t, in.Artist)
		return albums, err
	})
}

type lidarrLookupInput struct {
	Search string `json:"search" arg:"required len=200" doc:"a name, a title or a MusicBrainz id"`
	Kind   string `json:"kind" arg:"enum=artist,album" doc:"artist by default"`
	catalog.Paging
}

func lidarrLookup(ctx context.Context, t onLidarr, in *lidarrLookupInput) (listing[any], error) {
	return pageOfAll(t, in.Paging, func() ([]any, error) {
		if in.Kind == "album" {
			return untyped(t.Client.LookupAlbums(ctx, in.Search))
		}
		return untyped(t.Client.LookupArtists(ctx, in.Search))
	})
}

func untyped[T any](records []T, err error) (all []any, _ error) {
	for _, record := range records {
		all = append(all, record)
	}
	return all, err
}

type lidarrWantedInput struct {
	Reason string `json:"reason" arg:"enum=missing,cutoff_unmet" doc:"missing by default"`
	catalog.Paging
}

func lidarrWanted(ctx context.Context, t onLidarr, in *lidarrWantedInput) (listing[media.Album], error) {
	return pageOf(ctx, t, in.Paging, func(ctx context.Context, number, size int) (media.Page[media.Album], error) {
		return t.Client.Wanted(ctx, in.Reason == "cutoff_unmet", number, size)
	})
}

type lidarrSearchInput struct {
	Artist string `json:"artist" arg:"required len=200" doc:"name or id"`
	Album  string `json:"album" arg:"len=200" doc:"title or id"`
}

func lidarrSearch(ctx context.Context, t onLidarr, in *lidarrSearchInput) (*gate.Change, error) {
	artist, albums, err := lidarrArtist(ctx, t, in.Artist)
	if err != nil {
		return nil, err
	}
	if in.Album != "" {
		album, err := choose(fmt.Sprintf("album of %q", artist.Name), in.Album, albums, func(a media.Album) candidate { return candidate{fmt.Sprint(a.ID), []string{a.Title, a.MBID}} })
		album.ArtistName = artist.Name
		return steps(albumSearch(t, album)), err
	}
	if !artist.Monitored {
		return nil, fault.New(fault.Conflict, "%q is not monitored, so Lidarr would search for nothing.", artist.Name).Fix("Give an album, or monitor the artist in Lidarr.")
	}
	today := t.Call.Now().UTC().Format(time.DateOnly)
	missing := slices.DeleteFunc(albums, func(a media.Album) bool {
		return !a.Monitored || a.Files >= a.Wanted && a.Files > 0 || a.Released > today
	})
	subject := fmt.Sprint("artist ", artist.ID)
	if len(missing) == 0 {
		return steps(t.already(subject, fmt.Sprintf("%q has no monitored album that is out and lacks tracks.", artist.Name))), nil
	}

	step := gate.NewStep(t.Instance, subject, "search")
	step.Say(gate.Consequential, "Search for %s by %q, and grab the best releases. Lidarr skips any that is downloading.", media.Count(len(missing), "missing album"), artist.Name)
	step.Additive = true
	step.AnswerIsProof = true
	step.Send = func(ctx context.Context) error { return t.Client.SearchMissing(ctx, artist.ID) }
	return steps(step), nil
}

func albumSearch(t onLidarr, album media.Album) *gate.Step {
	step := gate.NewStep(t.Instance, fmt.Sprint("album ", album.ID), "search")
	step.Say(gate.Consequential, "Search for %s, and grab the best release.", albumName(album))
	step.Additive = true
	step.AnswerIsProof = true
	step.Send = func(ctx context.Context) error { return t.Client.SearchAlbum(ctx, album.ID) }
	return step
}

func albumName(album media.Album) string {
	return fmt.Sprintf("%q by %q", album.Title, album.ArtistName)
}
