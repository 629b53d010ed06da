package seerr

import (
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/apps/seerr"
	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

type requestInput struct {
	titleInput
	Is4K              bool         `json:"is4k"`
	Seasons           seasonChoice `json:"seasons" arg:"min=0 items=500 or=all" doc:"needed for tv: all, or a list such as [1,2]"`
	ServerID          *int         `json:"serverId" arg:"min=0"`
	ProfileID         int          `json:"profileId" arg:"min=1"`
	RootFolder        string       `json:"rootFolder"`
	LanguageProfileID int          `json:"languageProfileId" arg:"min=1"`
}

// seasonChoice is nil when not given, and empty for "all".
type seasonChoice []int

func (s *seasonChoice) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if *s = (seasonChoice{}); decoder.PeekKind() == '"' {
		return decoder.SkipValue()
	}
	return json.UnmarshalDecode(decoder, (*[]int)(s))
}

type requestResult struct {
	Mode       string   `json:"mode"`
	Resolved   resolved `json:"resolved"`
	Capability struct {
		Is4KEnabled     bool `json:"is4kEnabled"`
		PartialRequests bool `json:"partialRequestsEnabled"`
	} `json:"capability"`
	Payload         media.NewRequest `json:"payload"`
	ExistingRequest *latestRequest   `json:"existingRequest,omitzero"`
	*outlook
	Created *created `json:"created,omitzero"`
	Notice  string   `json:"notice,omitzero"`
}

type created struct {
	RequestID     int                `json:"requestId"`
	RequestStatus media.RequestState `json:"requestStatus"`
	MediaStatus   media.RequestState `json:"mediaStatus,omitzero"`
	Seasons       []int              `json:"seasons,omitempty"`
}

// filing is one request, from the reads that precede it to Seerr's answer.
type filing struct {
	client   *seerr.Client
	in       *requestInput
	title    media.Requestable
	settings media.RequestSettings
	payload  media.NewRequest
	forecast forecast
	filed    media.Request
}

func proposeRequest(c *catalog.Call, in *requestInput) (*catalog.Proposal, error) {
	member := server(c)
	return &catalog.Proposal{
		Targets: []config.Instance{member.Instance},
		Prepare: func(ctx context.Context) (*gate.Change, error) {
			if err := checkViewer(c, in); err != nil {
				return nil, err
			}

			f := &filing{client: member.Client, in: in}
			if err := f.prepare(ctx); err != nil {
				return nil, err
			}
			return f.change(member.Instance), nil
		},
		Present: present,
	}, nil
}

// checkViewer refuses what a bound caller may not request.
func checkViewer(c *catalog.Call, in *requestInput) error {
	if err := server(c).Client.HasUser(); err != nil {
		return err
	}
	if in.RootFolder != "" && c.Facts.Bound() != nil {
		return seerr.Because(seerr.PermissionDenied, fault.NotPermitted, "A folder cannot be chosen on this connection.").Fix("Leave out rootFolder.")
	}
	return checkSuitable(c.Facts, in.titleInput)
}

func (f *filing) prepare(ctx context.Context) (err error) {
	in := f.in
	if f.title, err = f.client.Title(ctx, in.MediaType, in.TMDBID); err != nil {
		return err
	}
	f.payload = media.NewRequest{
		Type: in.MediaType, TMDBID: in.TMDBID, Is4K: in.Is4K,
		ServerID: in.ServerID, ProfileID: in.ProfileID, RootFolder: in.RootFolder, LanguageProfileID: in.LanguageProfileID,
	}
	slices.Sort(in.Seasons)
	switch {
	case in.MediaType == media.RequestMovie:
		in.Seasons = nil
	case in.Seasons == nil:
		return seerr.Because(seasonsRequired, fault.InvalidInput, "A request for a show needs seasons.").Fix(`Give seasons as "all" or a list such as [1,2].`)
	case len(in.Seasons) == 0:
		f.payload.Seasons = "all"
	default:
		f.payload.Seasons = []int(in.Seasons)
	}
	if f.settings, err = f.client.Settings(ctx); err != nil {
		return err
	}
	if err := f.checkCapabilities(); err != nil {
		return err
	}
	f.lookAhead(ctx)
	return f.checkRouting()
}

// checkCapabilities refuses what Seerr's own pages would not offer, and its API accepts all the same.
func (f *filing) checkCapabilities() error {
	in := f.in
	switch {
	case in.Is4K && !f.settings.Allows4K(in.MediaType):
		return seerr.Because(fourKNotEnabled, fault.Unsupported, "Seerr has no default 4K server for mediaType %s.", in.MediaType).Fix("Drop is4k.")
	case len(in.Seasons) > 0 && !f.settings.PartialRequests:
		return seerr.Because(partialRequestsDisabled, fault.Unsupported, "Seerr takes requests for whole shows only.").Fix(`Use seasons "all".`)
	case slices.Contains(in.Seasons, 0) && !f.settings.Specials:
		return seerr.Because(specialsNotEnabled, fault.Unsupported, "Seerr takes no requests for Specials.").Fix("Drop 0 from seasons.")
	}
	for _, number := range in.Seasons {
		if f.title.Season(number) == nil {
			return noSuchSeason(f.title, number)
		}
	}
	return nil
}

func (f *filing) change(instance config.Instance) *gate.Change {
	body, _ := json.Marshal(f.payload) // Its text came from JSON.
	consequences := f.consequences()

	step := gate.NewStep(instance, "request "+string(body), "file")
	step.Say(gate.Consequential, "%s", consequences)
	step.Additive = true
	step.After = f.payload

	step.Send = func(ctx context.Context) (err error) {
		f.filed, err = f.client.File(ctx, f.payload)
		return err
	}
	step.Confirm = f.isFiled
	// No receipt stands in for a yes: a repeat is asked about again, and told of the request that now exists.
	step.Holds = func(context.Context) (bool, error) { return false, nil }

	change := &gate.Change{Steps: []*gate.Step{step}, Detail: f}
	change.Depend("consequences", consequences)
	return change
}

// isFiled reads back the request that Seerr said it made.
func (f *filing) isFiled(ctx context.Context) (bool, error) {
	if f.filed.ID == 0 {
		return f.findFiled(ctx)
	}

	_, err := f.client.Request(ctx, f.filed.ID)
	if err != nil && fault.From(err).Reason == seerr.RequestNotFound {
		return false, nil
	}
	return err == nil, err
}

// findFiled looks for the request whose answer was lost.
func (f *filing) findFiled(ctx context.Context) (bool, error) {
	now, err := f.client.Title(ctx, f.title.Type, f.title.TMDBID)
	for _, r := range now.Requests {
		known := slices.ContainsFunc(f.title.Requests, func(old media.Request) bool { return old.ID == r.ID })
		unasked := len(f.in.Seasons) > 0 && slices.ContainsFunc(r.Seasons, func(n int) bool { return !slices.Contains(f.in.Seasons, n) })
		if !known && !unasked && r.Is4K == f.in.Is4K && r.By.ID == f.client.User() {
			f.filed = r
			return true, nil
		}
	}
	return false, err
}

func present(o *gate.Outcome, err *fault.Error) catalog.Result {
	if err != nil {
		return failure(err)
	}
	f, result := o.Change.Detail.(*filing), o.Results[0]
	out := requestResult{Mode: "request", Resolved: resolve(f.title), Payload: f.payload, ExistingRequest: latestOf(f.title)}
	out.Capability.Is4KEnabled, out.Capability.PartialRequests = f.settings.Allows4K(f.title.Type), f.settings.PartialRequests
	switch result.State {
	case gate.Failed, gate.Skipped:
		return f.refused(result.Err)
	case gate.Unknown:
		what := "Seerr gave no usable answer"
		if f.filed.ID != 0 {
			what = fmt.Sprintf("Seerr answered with request %d, which could not be read back", f.filed.ID)
		}
		return failure(seerr.Because(outcomeUnknown, result.Err.Code, "%s (%s), so the request may exist. It was not sent again.", what, result.Err.Code).
			Fix("Look at the latest request in seerr_get_media before asking again."))
	case gate.Succeeded:
		r := f.filed
		out.Created = &created{r.ID, r.Status, r.Stock.In(r.Is4K), r.Seasons}
		out.Notice = sentences(sentences(result.Warnings...), f.afterword())
	default:
		out.Mode = "preview"
		out.outlook = f.outlook()
		out.Notice = f.previewNotice()
	}
	return answer{out}
}

func (f *filing) refused(err *fault.Error) catalog.Result {
	if f.filed.ID != 0 {
		return failure(seerr.Because(seerr.RequestNotCreated, err.Code, "%s", err.Message).Fix("%s", err.Remedy))
	}

	out := failedWith(err)
	if err.Reason == seerr.DuplicateRequest && f.title.Type == media.RequestMovie {
		if at := slices.IndexFunc(f.title.Requests, func(r media.Request) bool { return r.Is4K == f.in.Is4K && r.Open() }); at >= 0 {
			out.Error.ExistingRequestID = f.title.Requests[at].ID
		} else if len(f.title.Withheld) > 0 {
			out.Error.Remediation = "seerr_get_media shows when it is available."
		}
	}
	return out
}
