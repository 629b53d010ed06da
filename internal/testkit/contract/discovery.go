package contract

import "github.com/getkin/kin-openapi/openapi3"

var discoveryAnswers = correction{"radarr", "Credits and suggested films have no documented answer, but are lists.", func(d *document) {
	_, credits := success(d.Paths.Value("/api/v3/credit").Get)
	credits.Content = openapi3.NewContentWithJSONSchema(openapi3.NewArraySchema().WithItems(d.schema("CreditResource")))

	film := openapi3.NewObjectSchema().WithRequired([]string{"tmdbId", "title", "isExisting", "isExcluded", "isTrending", "isPopular", "isRecommendation"})
	_, films := success(d.Paths.Value("/api/v3/importlist/movie").Get)
	films.Content = openapi3.NewContentWithJSONSchema(openapi3.NewArraySchema().WithItems(film))
}}
