package scenario

import (
	"slices"

	"bosun/internal/testkit/scenario/standin"
)

// These are the steps that scenarios share. Each goes through bosun.

// publish lists a release of the film, or of the first season.
func (w *world) publish(height int, group string, flaw standin.Flaw) standin.Release {
	release := standin.Release{Title: w.title, Height: height, Group: group, Flaw: flaw}
	if w.title.IsSeries() {
		release.Season = 1
	}

	w.backend.Publish(release)
	return release
}

// named is the arguments that name the title to a media tool.
func (w *world) named() args {
	return args{"title": w.title.Name, "year": w.title.Year, "type": w.pick("movie", "series")}
}

func (w *world) addition(search bool) args {
	return merge(w.named(), args{"qualityProfile": w.setup.Profile, "rootFolder": w.roots()[0], "search": search})
}

// addUnsearched puts the title in the library, and waits until the app has finished adding it.
func (w *world) addUnsearched() {
	w.t.Helper()
	w.backend.Offer(w.title)
	w.apply("media_add", w.addition(false))
	w.until("the title to be added", func() bool { return w.record().Get("addOptions").Raw == nil })
	w.settle()
}

// addGrabbing adds the title with a search, and waits until that has grabbed the release.
func (w *world) addGrabbing(release standin.Release) {
	w.t.Helper()
	w.backend.Offer(w.title)
	w.apply("media_add", w.addition(true))
	w.until("the grab", func() bool { return slices.Contains(w.grabbed(), release.Name()) })
}

// addWithFiles leaves the title in the library with files of that height.
func (w *world) addWithFiles(height int) standin.Release {
	w.t.Helper()
	release := w.publish(height, "FIRST", standin.Sound)
	w.addGrabbing(release)
	w.awaitImport(release)
	return release
}

func (w *world) awaitImport(release standin.Release) {
	w.t.Helper()
	w.until("the import of "+release.Name(), func() bool { return w.hasImported(release) })
	w.settle()
}

// awaitQueue waits until the title's download has that value in a field.
func (w *world) awaitQueue(field, want string) {
	w.t.Helper()
	w.until("the queue's "+field+" to be "+want, func() bool { return len(where(w.queue(), field, want)) > 0 })
	w.settle()
}

// reference is bosun's reference to the title.
func (w *world) reference() string {
	w.t.Helper()
	found := w.query("arr_library_query", args{"view": w.pick("movies", "series"), "query": w.title.Name, "fresh": true})
	return found.Str("items.0.reference")
}

// activity lists the title's rows in a view of arr_activity_query.
func (w *world) activity(view string) []value {
	w.t.Helper()
	return w.query("arr_activity_query", args{"view": view, "media": []string{w.reference()}}).List("items")
}

// searchReleases is an interactive search for the film or the first season.
func (w *world) searchReleases() result {
	w.t.Helper()
	if w.title.IsSeries() {
		return w.try("arr_release_search", args{"target": "sonarr_season", "series": w.reference(), "seasonNumber": 1})
	}
	return w.try("arr_release_search", args{"target": "radarr_movie", "movie": w.reference()})
}

// grabbing is the arguments of arr_release_grab for one release of a search.
func (w *world) grabbing(found result, release standin.Release) args {
	w.t.Helper()
	return args{"releases": []string{find(w.t, data(found).List("releases"), "title", release.Name()).Str("reference")}}
}

// search has the app search for the film or the first season, and returns the job once it has ended.
func (w *world) search() value {
	w.t.Helper()
	target := args{"target": "radarr_movie", "movies": []string{w.reference()}}
	if w.title.IsSeries() {
		target = args{"target": "sonarr_season", "series": w.reference(), "seasonNumber": 1}
	}

	started := data(w.planAndApply("arr_search_start", target))
	w.settle()
	return data(w.call("arr_job_get", args{"job": started.Str("job.job")}))
}

// causes is what media_diagnose finds in the title's way.
func (w *world) causes() []string {
	w.t.Helper()
	return column(w.call("media_diagnose", w.named()).List("findings"), "cause")
}

// healthProblems lists the instances that health_check finds fault with in one area.
func (w *world) healthProblems(area string) (instances []string) {
	w.t.Helper()
	for _, finding := range where(w.try("health_check", args{"all": true}).List("findings"), "area", area) {
		for _, instance := range finding.List("instances") {
			instances = append(instances, instance.String())
		}
	}
	return instances
}
