package ops

import (
	"context"
	"slices"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// maxNamed is how many videos a step's summary names.
const maxNamed = 8

// playlistTarget is one account's playlist, which may not exist yet.
type playlistTarget struct {
	account      facts.ServerAccount
	server       media.PlaylistEditor
	person, name string
}

// AddToPlaylist puts videos in an account's own private playlist of a name, and makes one if it has none.
// Of several copies of a video, one is enough.
func (p *Planner) AddToPlaylist(account facts.ServerAccount, person, name string, videos []*media.Item) {
	namesakes, err := p.facts.PlaylistsNamed(account, name)
	if err != nil {
		p.RefuseOn(account, name, err)
		return
	}

	own, exists := ownPlaylist(namesakes)
	if !exists && slices.ContainsFunc(namesakes, func(list media.Playlist) bool { return list.Smart }) {
		smart := fault.New(fault.Conflict, "%q is a smart playlist, whose rules choose what is in it.", name).Fix("Choose another name.")
		p.RefuseOn(account, name, smart)
		return
	}

	// PlaylistsNamed has worked, so the server is an editor.
	target := playlistTarget{account: account, server: account.Server.Client.(media.PlaylistEditor), person: person, name: name}
	present, missing := splitByPresence(videos, own.Items)
	if len(present) > 0 {
		step := p.Change.Add(gate.NewStep(account.Server.Instance, target.subject(), "settled"))
		step.Say(gate.Informational, "The playlist %q already has %s.", own.Name, videoWords(present))
	}

	var creation []*gate.Step
	for batch := range slices.Chunk(missing, media.PlaylistBatch) {
		if exists || creation != nil {
			p.extendPlaylist(target, batch).Requires = creation
			continue
		}

		step := p.createPlaylist(target, batch)
		// The namesake may be another person's, of which a bound caller must not learn.
		if len(namesakes) > 0 && p.facts.Bound() == nil {
			step.Warn("Others can see the playlist of that name that is there, so it is left alone.")
		}
		creation = append(creation, step)
	}
}

// ownPlaylist picks the one that is private and takes additions.
func ownPlaylist(namesakes []media.Playlist) (media.Playlist, bool) {
	return lists.Find(namesakes, func(list media.Playlist) bool { return !list.Shared && !list.Smart })
}

// splitByPresence keeps one copy of each video.
func splitByPresence(videos []*media.Item, members []string) (present, missing []*media.Item) {
	seen := map[string]bool{}
	first := func(video *media.Item) bool {
		isFirst := !seen[video.Label()]
		seen[video.Label()] = true
		return isFirst
	}

	for _, video := range videos {
		if slices.Contains(members, video.ID) && first(video) {
			present = append(present, video)
		}
	}
	for _, video := range videos {
		if first(video) {
			missing = append(missing, video)
		}
	}
	return present, missing
}

func videoWords(videos []*media.Item) string {
	if len(videos) <= maxNamed {
		return media.Quoted(lists.Map(videos, (*media.Item).Label))
	}
	ends := []string{videos[0].Label(), videos[len(videos)-1].Label()}
	return media.Count(len(videos), "video") + ", from " + media.Quoted(ends[:1]) + " to " + media.Quoted(ends[1:])
}

func videoIDs(videos []*media.Item) []string {
	return lists.Map(videos, func(video *media.Item) string { return video.ID })
}

func (t playlistTarget) subject() string {
	return "playlist/" + t.account.ID + "/" + media.FoldName(t.name)
}

func (t playlistTarget) read(ctx context.Context) (own media.Playlist, exists bool, err error) {
	namesakes, err := t.server.PlaylistsNamed(ctx, t.account.ID, t.name)
	own, exists = ownPlaylist(namesakes)
	return own, exists, err
}

func (p *Planner) addPlaylistStep(target playlistTarget, verb string, videos []*media.Item) *gate.Step {
	ids := videoIDs(videos)

	step := p.addAccountStep(target.account, target.subject(), verb+" "+gate.Digest(ids))
	step.Label = target.name
	step.Additive = true
	step.Confirm = func(ctx context.Context) (bool, error) {
		own, _, err := target.read(ctx)
		lacking := slices.ContainsFunc(ids, func(id string) bool { return !slices.Contains(own.Items, id) })
		return !lacking, err
	}
	return step
}

func (p *Planner) createPlaylist(target playlistTarget, videos []*media.Item) *gate.Step {
	step := p.addPlaylistStep(target, "create", videos)
	step.Say(gate.Consequential, "Make the private playlist %q for %q, with %s.", target.name, target.person, videoWords(videos))

	step.Guard = func(ctx context.Context) error {
		_, exists, err := target.read(ctx)
		if exists {
			return changedMeanwhile(target.name, "it has just been made")
		}
		return err
	}
	step.Send = func(ctx context.Context) error {
		return target.server.CreatePlaylist(ctx, target.account.ID, target.name, videoIDs(videos))
	}
	return step
}

func (p *Planner) extendPlaylist(target playlistTarget, videos []*media.Item) *gate.Step {
	step := p.addPlaylistStep(target, "add", videos)
	step.Say(gate.Consequential, "Add %s to the playlist %q of %q.", videoWords(videos), target.name, target.person)

	// The guard learns the id, since an earlier step may have made the playlist.
	var playlistID string
	step.Guard = func(ctx context.Context) error {
		own, exists, err := target.read(ctx)
		if err != nil {
			return err
		}
		if !exists {
			return changedMeanwhile(target.name, "it has been removed or shared")
		}
		if present, _ := splitByPresence(videos, own.Items); len(present) > 0 {
			return changedMeanwhile(target.name, "some of these have just been added")
		}

		playlistID = own.ID
		return nil
	}
	step.Send = func(ctx context.Context) error {
		return target.server.AddToPlaylist(ctx, target.account.ID, playlistID, videoIDs(videos))
	}
	return step
}
