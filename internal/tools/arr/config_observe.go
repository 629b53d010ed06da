package arr

import (
	"context"
	"slices"

	"bosun/internal/apps/servarr"
	"bosun/internal/catalog"
	"bosun/internal/catalog/ref"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type settingsData struct {
	Family  string       `json:"family"`
	Domain  string       `json:"domain"`
	Records []settingRow `json:"records"`
}

type settingRow struct {
	Reference string `json:"reference"`
	Family    string `json:"family"`
	media.Setting
	Tags   []string             `json:"tags,omitzero"`
	Fields []media.SettingField `json:"fields" detail:"full"`
}

func configObserveTool() *catalog.Tool {
	t := &catalog.Tool{
		Name: "arr_config_observe", Selector: "domain",
		Doc: "Read Sonarr, Radarr and Prowlarr settings, never their secrets. Gives the references of root folders, quality profiles and tags.",
	}
	for _, domain := range servarr.Domains() {
		t.Operations = append(t.Operations, query(catalog.Spec{Name: domain.Name, Apps: domain.Apps},
			func(ctx context.Context, t *task, _ *queryArgs) (settingsData, error) {
				settings, err := t.settings(ctx, domain)
				return settingsData{domain.Family, domain.Name, lists.Map(settings, func(s media.Setting) settingRow { return t.settingRow(domain, s) })}, err
			}))
	}
	return t
}

func (t *task) settings(ctx context.Context, domain servarr.Domain) ([]media.Setting, error) {
	if domain.Paged() {
		return walked(ctx, t, func(ctx context.Context, number, size int) (media.Page[media.Setting], error) {
			return t.arr.Exclusions(ctx, domain, number, size)
		}, nil)
	}
	return paged(t, func() ([]media.Setting, error) { return t.arr.Settings(ctx, domain) })
}

func (t *task) settingRow(domain servarr.Domain, s media.Setting) settingRow {
	for _, name := range slices.Sorted(slices.Values(s.Misshapen)) {
		t.warn("%s sent a record's %s in an unexpected form, so it is left out.", t.arr.Name, name)
	}
	h := handle{kind: media.Kind(domain.Name), id: s.ID}
	switch domain.Name {
	case "quality_profiles":
		h.kind = kindProfile
	case "tags":
		h.kind = kindTag
	case "root_folders":
		h = rootHandle(s.Path)
	}
	row := settingRow{Reference: t.mint(ref.Setting, h), Family: domain.Family, Setting: s, Fields: s.Fields}
	if domain.Family == servarr.FamilyProvider {
		row.Tags = lists.Map(t.tagLinks(s.TagIDs, nil), func(l *link) string { return l.Reference })
	}
	return row
}
