package apps

import (
	"context"
	"fmt"

	"bosun/internal/apps/bookorbit"
	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/media"
)

type onBookOrbit = target[*bookorbit.Client]

func bookOrbitOperations() []*catalog.Operation {
	return []*catalog.Operation{
		read("bookorbit.status", "Version, and whether there is a newer one.", bookOrbitStatus),
		read("bookorbit.libraries", "Libraries, with their books, sizes and formats.", bookOrbitLibraries),
		read("bookorbit.books", "Find books. sort newest gives the recently added.", bookOrbitBooks),
		read("bookorbit.book", "One book: description, publisher, ISBN.",
			func(ctx context.Context, t onBookOrbit, in *recordID) (media.BookDetail, error) {
				return t.Client.Book(ctx, in.ID)
			}),
		read("bookorbit.continue_reading", "The books that bosun's account last read and has not finished, 50 at most.", listed((*bookorbit.Client).Unfinished)),
		change("bookorbit.set_status", "Set a book's reading status, for bosun's account.", gate.Write, bookOrbitSetStatus),
		change("bookorbit.scan_library", "Scan a library for new and missing files.", gate.Write, bookOrbitScan),
	}
}

type bookOrbitStatusAnswer struct {
	Version  string `json:"version"`
	Outdated *bool  `json:"updateAvailable,omitzero"`
}

func bookOrbitStatus(ctx context.Context, t onBookOrbit, _ *none) (out bookOrbitStatusAnswer, err error) {
	out.Version, out.Outdated, err = t.Client.Version(ctx)
	return out, err
}

type bookLibrary struct {
	media.Named
	*media.BookCounts
}

type bookLibraries struct {
	listing[bookLibrary]
	gaps
}

func bookOrbitLibraries(ctx context.Context, t onBookOrbit, paging *catalog.Paging) (out bookLibraries, err error) {
	names, err := listed((*bookorbit.Client).Libraries)(ctx, t, paging)
	out.Page = names.Page
	for _, named := range names.Items {
		counts := part(&out.gaps, named.Name, func() (media.BookCounts, error) { return t.Client.Counts(ctx, named.ID) })
		out.Items = append(out.Items, bookLibrary{named, counts})
	}
	return out, err
}

func bookOrbitLibrary(ctx context.Context, t onBookOrbit, name string) (media.Named, error) {
	libraries, err := t.Client.Libraries(ctx)
	if err != nil {
		return media.Named{}, err
	}
	return choose("library", name, libraries, byName)
}

type bookOrbitBooksInput struct {
	Search  string `json:"search" arg:"len=200" doc:"title, author or series"`
	Library string `json:"library" arg:"len=200" doc:"name or id"`
	Status  string `json:"status" arg:"enum=unread,want_to_read,reading,on_hold,rereading,read,skimmed,abandoned"`
	Sort    string `json:"sort" arg:"enum=title,newest"`
	catalog.Paging
}

func bookOrbitBooks(ctx context.Context, t onBookOrbit, in *bookOrbitBooksInput) (listing[media.Book], error) {
	q := media.BookQuery{Search: in.Search, Status: in.Status, Newest: in.Sort == "newest"}
	if in.Library != "" {
		chosen, err := bookOrbitLibrary(ctx, t, in.Library)
		if err != nil {
			return listing[media.Book]{}, err
		}
		q.LibraryID = chosen.ID
	}
	return pageOf(ctx, t, in.Paging, func(ctx context.Context, number, size int) (media.Page[media.Book], error) {
		return t.Client.Books(ctx, q, number, size)
	})
}

type bookOrbitStatusInput struct {
	recordID
	Status string `json:"status" arg:"required enum=unread,want_to_read,reading,on_hold,rereading,read,skimmed,abandoned"`
}

func bookOrbitSetStatus(ctx context.Context, t onBookOrbit, in *bookOrbitStatusInput) (*gate.Change, error) {
	book, err := t.Client.Book(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	subject := fmt.Sprint("book ", book.ID)
	if book.Status == in.Status {
		return steps(t.already(subject, fmt.Sprintf("%q is already %s.", book.Title, in.Status))), nil
	}

	step := gate.NewStep(t.Instance, subject, "set to "+in.Status)
	step.Say(gate.Consequential, "Change %q from %s to %s.", book.Title, book.Status, in.Status)
	step.Before = book.Status
	step.After = in.Status
	step.SafeToRepeat = true

	step.Send = func(ctx context.Context) error { return t.Client.SetStatus(ctx, book.ID, in.Status) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := t.Client.Book(ctx, book.ID)
		return now.Status == in.Status, err
	}
	return steps(step), nil
}

func bookOrbitScan(ctx context.Context, t onBookOrbit, in *libraryChoice) (*gate.Change, error) {
	chosen, err := bookOrbitLibrary(ctx, t, in.Library)
	if err != nil {
		return nil, err
	}

	step := gate.NewStep(t.Instance, fmt.Sprint("library ", chosen.ID), "scan")
	step.Say(gate.Consequential, "Scan the library %q. New files are imported, and books whose files are gone are marked missing.", chosen.Name)
	step.AnswerIsProof = true
	step.Send = func(ctx context.Context) error { return t.Client.Scan(ctx, chosen.ID) }
	return steps(step), nil
}
