package facts

import (
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// maxFolders bounds the folders that are listed for one title.
const maxFolders = 100

// managerAnswer is what one Sonarr or Radarr has of one title. With neither a copy nor lacking, that is unknown.
type managerAnswer struct {
	copy     *diagnose.Copy
	lacking  bool
	excluded bool
	usual    UsualPlace
	// lookedUp is the metadata of a lacking title that had none.
	lookedUp *media.Title
}

// readManagerAnswers reads one instance's part of every case, in their order.
func (r *Reader) readManagerAnswers(arr *stack.Arr, cases []*Case, coverage Coverage) []managerAnswer {
	if !slices.ContainsFunc(cases, func(c *Case) bool { return c.isManagedBy(arr) }) {
		return nil
	}

	var answers []managerAnswer
	var manager *diagnose.Manager
	var queue diagnose.Read[[]media.Download]
	var indexers diagnose.Read[diagnose.Indexers]
	var clients diagnose.Read[diagnose.ClientOutage]
	var commands diagnose.Read[[]media.Command]
	r.Parallel(
		func() {
			answers = readEach(r, cases, func(c *Case) managerAnswer { return r.readManagerAnswer(arr, c, coverage) })
		},
		func() { manager = r.Manager(arr) },
		func() { queue = known(r.Queue(arr)) },
		func() { indexers = known(r.IndexerStates(arr)) },
		func() { clients = known(r.ClientOutage(arr)) },
		func() { commands = known(readArr(r, arr, "commands", "whether it is searching", arr.Commands)) },
	)

	asks := map[*diagnose.Copy]diagnose.Ask{}
	var copies []*diagnose.Copy
	for i := range answers {
		answer := &answers[i]
		if answer.lacking {
			answer.usual = r.usualPlace(arr)
		}
		if answer.copy == nil {
			continue
		}

		answer.copy.Manager = manager
		answer.copy.Indexers = indexers
		answer.copy.Clients = clients.Value
		answer.copy.Searching = slices.ContainsFunc(commands.Value, isSearching)
		asks[answer.copy] = cases[i].Facts.Ask
		copies = append(copies, answer.copy)
	}

	if queue.Known {
		r.addQueues(arr, copies, queue.Value)
		r.addStrayTransfers(copies, asks)
	}
	return answers
}

func isSearching(command media.Command) bool {
	return strings.HasSuffix(command.Name, "Search") && (command.Status == "queued" || command.Status == "started")
}

// addQueues gives each copy its share of the instance's queue.
func (r *Reader) addQueues(arr *stack.Arr, copies []*diagnose.Copy, queue []media.Download) {
	var theirs []media.Download
	for _, held := range copies {
		theirs = append(theirs, downloadsFor(held, queue)...)
	}

	described := r.DescribeDownloads(arr, theirs, queue)
	for _, held := range copies {
		own := lists.Where(described, func(download diagnose.Download) bool { return download.TitleID == held.Title.ID })
		held.Queue = diagnose.Known(own)
	}
}

// downloadsFor picks a title's downloads. One that the app can no longer match is still known by the id of its grab.
func downloadsFor(held *diagnose.Copy, queue []media.Download) []media.Download {
	title := held.Title

	var downloads []media.Download
	for _, download := range queue {
		lostEpisodes := download.TitleID == title.ID && title.Series != nil && download.Episodes == nil
		if download.ClientID != "" && (download.TitleID == 0 || lostEpisodes) {
			for _, event := range held.History.Value {
				if event.Type == "grabbed" && event.Identity == download.Origin.Identity {
					download.TitleID = title.ID
					download.Episodes = append(slices.Clip(download.Episodes), event.Episode)
				}
			}
		}

		if download.TitleID == title.ID {
			downloads = append(downloads, download)
		}
	}
	return downloads
}

// addStrayTransfers looks in the download clients for grabs that have left the queue without being imported.
func (r *Reader) addStrayTransfers(copies []*diagnose.Copy, asks map[*diagnose.Copy]diagnose.Ask) {
	var strays []diagnose.Download
	for _, held := range copies {
		for _, grab := range held.Strays(asks[held]) {
			download := media.Download{ClientID: grab.ClientID, Origin: media.Origin{Protocol: grab.Details.Protocol}}
			strays = append(strays, diagnose.Download{Download: download})
		}
	}
	r.FindInClients(strays)

	transfers := map[string]*media.Transfer{}
	unread := false
	for _, stray := range strays {
		transfers[stray.ClientID] = stray.Transfer
		unread = unread || stray.ClientUnread
	}

	for _, held := range copies {
		held.Transfers = transfers
		held.TransfersUnread = unread
	}
}

func (r *Reader) readManagerAnswer(arr *stack.Arr, c *Case, coverage Coverage) managerAnswer {
	if !c.isManagedBy(arr) {
		return managerAnswer{}
	}

	record, err := r.readRecord(arr, c.Title)
	if err != nil {
		r.Note(arr.Name, whatLibrary, err)
		return managerAnswer{}
	}
	if record != nil {
		return managerAnswer{copy: r.readCopy(arr, record, c.Facts.Ask)}
	}

	answer := managerAnswer{lacking: true}
	firstManager, _ := lists.Find(coverage.Managers, c.isManagedBy)
	switch {
	case c.Title.ExternalID() == 0 || c.Title.Copies != nil:

	case !coverage.Requested:
		answer.excluded, err = arr.Excludes(r.ctx, c.Title.ExternalID())
		r.Note(arr.Name, "its list exclusions", err)

	// Only Radarr has the release dates, and one instance's word is enough.
	case c.Title.Kind == media.KindMovie && arr == firstManager:
		found, err := arr.LookupRecord(r.ctx, c.Title.TMDB)
		r.Note(arr.Name, "when a requested film is released", err)
		if err == nil {
			answer.lookedUp = found.Title
		}
	}
	return answer
}

// readRecord reads an instance's own record of a title, since its library can be a minute old. It is nil if there is none.
func (r *Reader) readRecord(arr *stack.Arr, title *Title) (*media.Title, error) {
	held, isHeld := lists.Find(title.Copies, func(held Copy) bool { return held.Arr == arr })
	if isHeld {
		record, err := arr.Title(r.ctx, held.ID)
		if !fault.Is(err, fault.StaleReference) || title.ExternalID() == 0 {
			return record, err
		}
	}

	if title.ExternalID() == 0 {
		return nil, nil
	}
	return arr.TitleByExternalID(r.ctx, title.ExternalID())
}

func (r *Reader) readCopy(arr *stack.Arr, title *media.Title, ask diagnose.Ask) *diagnose.Copy {
	held := &diagnose.Copy{Title: title, Folders: map[string]map[string]bool{}, Releases: map[int][]media.Release{}}

	reads := []func(){
		func() {
			files, err := arr.Files(r.ctx, title.ID)
			r.Note(arr.Name, "its files", err)
			held.Files = known(files, err)
		},
		func() {
			history, err := arr.HistoryOf(r.ctx, title.ID)
			r.Note(arr.Name, "its history", err)
			held.History = known(history, err)
			held.Deleted = r.readDeleted(arr, title.ID, history)
		},
	}
	if title.Series != nil {
		reads = append(reads, func() {
			episodes, err := arr.Episodes(r.ctx, title.ID, nil)
			r.Note(arr.Name, "its episodes", err)
			held.Episodes = known(episodes, err)
		})
	}
	r.Parallel(reads...)

	r.listFolders(arr, held, ask)
	return held
}

// readDeleted looks in bosun's own log, if the history has a deletion that might be there.
func (r *Reader) readDeleted(arr *stack.Arr, titleID int, history []media.Event) []media.DeletedFile {
	deletions := lists.Where(history, diagnose.IsManualDeletion)
	if len(deletions) == 0 || r.options.Deletions == nil {
		return nil
	}

	// A change is logged when it begins, and by another clock.
	since := deletions[len(deletions)-1].Date.UTC().AddDate(0, 0, -1)
	deleted, err := r.options.Deletions.DeletedFiles(r.ctx, arr.Name, titleID, media.At(since))
	r.Note(arr.Name, "whether bosun deleted its files", err)
	return deleted
}

// listFolders has the app look into the folders of a title's files, which it goes on listing until its next scan.
func (r *Reader) listFolders(arr *stack.Arr, held *diagnose.Copy, ask diagnose.Ask) {
	const what = "whether its files are still on disk"
	list := func(folder string) diagnose.Read[map[string]bool] {
		names, err := arr.Entries(r.ctx, folder)
		r.Note(arr.Name, what, err)
		return known(names, err)
	}

	folders := held.FoldersToList(ask)
	if len(folders) > maxFolders {
		folders = folders[:maxFolders]
		r.Note(arr.Name, what, fault.New(fault.PartialFailure, "They are in over %d folders.", maxFolders).Fix("Ask about one season."))
	}

	anyEmpty := false
	for i, listing := range readEach(r, folders, list) {
		if listing.Known {
			held.Folders[folders[i]] = listing.Value
			anyEmpty = anyEmpty || len(listing.Value) == 0
		}
	}
	if !anyEmpty {
		return
	}

	if root := list(media.ParentPath(held.Title.Path)); root.Known {
		held.RootEmpty = diagnose.Known(len(root.Value) == 0)
	}
}
