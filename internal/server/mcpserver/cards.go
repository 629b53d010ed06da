package mcpserver

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
)

const (
	appsExtension = "io.modelcontextprotocol/ui"
	pageType      = "text/html;profile=mcp-app"

	postersPrefix   = "bosun://posters/"
	postersTemplate = postersPrefix + "{+titles}"

	// getWithKey is where a result tells the page which tool gets a title.
	getWithKey = "bosun/getWith"
)

//go:embed cards.html
var cardsPage string

// cardsURI changes with the page, since hosts keep what they have read.
var cardsURI = sync.OnceValue(func() string {
	sum := sha256.Sum256([]byte(cardsPage))
	return fmt.Sprintf("ui://bosun/%x", sum[:4])
})

func showsCards(offered catalog.Offered) bool { return offered.Cards }

// cardsMeta ties a tool to the page. Older hosts read the flat key.
func cardsMeta() mcp.Meta {
	return mcp.Meta{"ui": map[string]any{"resourceUri": cardsURI()}, "ui/resourceUri": cardsURI()}
}

// syncCards offers the page and the posters for as long as a tool shows cards.
func (s *Server) syncCards(offer []catalog.Offered) {
	wanted := slices.ContainsFunc(offer, showsCards)

	switch {
	case wanted && !s.hasCards:
		s.AddResource(&mcp.Resource{Name: "cards", URI: cardsURI(), MIMEType: pageType, Description: "The page that shows titles as poster cards"}, readPage)
		s.AddResourceTemplate(&mcp.ResourceTemplate{
			Name:        "posters",
			URITemplate: postersTemplate,
			Description: "The cards' posters, such as movie-tmdb-961,series-tvdb-81189",
		}, s.readPosters)
	case !wanted && s.hasCards:
		s.RemoveResources(cardsURI())
		s.RemoveResourceTemplates(postersTemplate)
	}
	s.hasCards = wanted
}

// resultMeta is nil unless the tool shows cards and the caller has a way to get a title.
func (s *Server) resultMeta(tool string) mcp.Meta {
	if !slices.ContainsFunc(s.options.Core.Catalog.Tools(), func(t *catalog.Tool) bool { return t.Name == tool && t.Cards }) {
		return nil
	}

	offer := s.offer()
	for _, name := range []string{"media_add", "seerr_request_media"} {
		if slices.ContainsFunc(offer, func(offered catalog.Offered) bool { return offered.Name == name && offered.Risk() != gate.Read }) {
			return mcp.Meta{getWithKey: name}
		}
	}
	return nil
}

// readPage declares no domains, so a host lets the page load nothing.
func readPage(_ context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	page := &mcp.ResourceContents{
		URI:      req.Params.URI,
		MIMEType: pageType,
		Text:     cardsPage,
		Meta:     mcp.Meta{"ui": map[string]any{"prefersBorder": true}},
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{page}}, nil
}

func (s *Server) readPosters(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	tools := s.options.Core.Catalog
	names := strings.Split(strings.TrimPrefix(req.Params.URI, postersPrefix), ",")

	posters, err := tools.Posters(ctx, s.options.Caller, names)
	switch {
	case errors.Is(err, catalog.ErrNotOffered) || err == nil && len(posters) == 0:
		return nil, mcp.ResourceNotFoundError(req.Params.URI)
	case fault.Is(err, fault.InvalidInput):
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: tools.Redactor().Line(err.Error())}
	case err != nil:
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: tools.Redactor().Line(fault.From(err).Error())}
	}

	result := &mcp.ReadResourceResult{}
	for _, poster := range posters {
		result.Contents = append(result.Contents, &mcp.ResourceContents{URI: postersPrefix + poster.Name, MIMEType: poster.Type, Blob: poster.Data})
	}
	return result, nil
}
