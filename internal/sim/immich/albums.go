package immich

import (
	"net/http"
	"slices"

	"bosun/internal/sim/rest"
)

type album struct {
	id, name string
	assets   []*asset
	// owner and guest are users. The key's is 1, and 0 is nobody.
	owner, guest int
}

func (a *App) album(id string) *album {
	return rest.Find(a.albums, func(b *album) bool { return b.id == id })
}

// Album returns the file names in the album with that name.
func (a *App) Album(name string) (files []string) {
	a.Locked(func() {
		for _, b := range a.albums {
			for _, s := range b.assets {
				if b.name == name {
					files = append(files, s.name)
				}
			}
		}
	})
	return files
}

// Share lets the guest see an album.
func (a *App) Share(id string) { a.Locked(func() { a.album(id).guest = 2 }) }

func (a *App) renderAlbum(b *album) object {
	o := object{
		"id": b.id, "albumName": b.name, "description": "", "assetCount": len(b.assets), "albumThumbnailAssetId": nil,
		"shared": b.guest != 0, "hasSharedLink": false, "isActivityEnabled": true, "createdAt": a.scanned, "updatedAt": a.scanned,
	}
	users := []object{}
	if a.major == 2 {
		o["owner"], o["ownerId"], o["assets"] = a.user(b.owner), ID(4, b.owner), []object{}
	} else {
		users = append(users, object{"role": "owner", "user": a.user(b.owner)})
	}
	if b.guest != 0 {
		users = append(users, object{"role": "editor", "user": a.user(b.guest)})
	}
	o["albumUsers"] = users
	return o
}

func (a *App) listAlbums(r *http.Request) (int, any) {
	return http.StatusOK, rest.Render(a.albums, func(b *album) bool {
		if id := r.FormValue("assetId"); id != "" {
			return slices.Contains(b.assets, a.find(id))
		}
		if a.major == 2 && r.FormValue("shared") == "true" {
			return b.guest != 0
		}
		return a.major > 2 || b.owner == 1
	}, a.renderAlbum)
}

// createAlbum takes a name that is in use, and drops unknown assets without a word.
func (a *App) createAlbum(r *http.Request) (int, any) {
	var body struct {
		AlbumName string
		AssetIDs  []string
	}
	if !rest.Decode(r, &body) {
		return refuse(http.StatusBadRequest, "Validation failed")
	}
	b := &album{id: ID(2, len(a.albums)+1), name: body.AlbumName, owner: 1}
	for _, id := range body.AssetIDs {
		if s := a.find(id); s != nil && !slices.Contains(a.withheld, "asset.share") {
			b.assets = append(b.assets, s)
		}
	}
	a.albums = append(a.albums, b)
	return http.StatusCreated, a.renderAlbum(b)
}

// addToAlbum answers 200 even if it added nothing.
func (a *App) addToAlbum(r *http.Request) (int, any) {
	var body struct{ IDs []string }
	b := a.album(r.PathValue("id"))
	if b == nil || !rest.Decode(r, &body) {
		return refuse(http.StatusBadRequest, "Not found or no albumAsset.create access")
	}
	return http.StatusOK, rest.Render(body.IDs, nil, func(id string) object {
		s := a.find(id)
		switch {
		case slices.Contains(b.assets, s):
			return object{"id": id, "success": false, "error": "duplicate"}
		case s == nil || slices.Contains(a.withheld, "asset.share"):
			return object{"id": id, "success": false, "error": "no_permission"}
		}
		b.assets = append(b.assets, s)
		return object{"id": id, "success": true}
	})
}
