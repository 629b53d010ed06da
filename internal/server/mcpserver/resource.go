package mcpserver

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/yosida95/uritemplate/v3"

	"bosun/internal/catalog"
	"bosun/internal/fault"
)

const resourceType = "application/json"

// limitURIs runs before the SDK looks for the template.
func limitURIs(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if params, ok := req.GetParams().(*mcp.ReadResourceParams); ok && params != nil && len(params.URI) > MaxURI {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("The URI is over bosun's limit of %d bytes. Fill in one of the listed templates.", MaxURI)}
		}
		return next(ctx, method, req)
	}
}

// syncResources offers a tool's resource for as long as the tool is offered.
func (s *Server) syncResources(offer []catalog.Offered) {
	templates := map[string]bool{}
	for _, offered := range offer {
		r := offered.Resource
		if r == nil {
			continue
		}
		if templates[r.Template] = true; !s.templates[r.Template] {
			s.AddResourceTemplate(&mcp.ResourceTemplate{Name: r.Name, URITemplate: r.Template, Description: r.Doc, MIMEType: resourceType}, s.reader(offered))
		}
	}
	for template := range s.templates {
		if !templates[template] {
			s.RemoveResourceTemplates(template)
		}
	}
	s.templates = templates
}

// reader reads a resource by calling its tool, with the variables of the URI as arguments.
func (s *Server) reader(t catalog.Offered) mcp.ResourceHandler {
	template := uritemplate.MustNew(t.Resource.Template)
	return func(ctx context.Context, req *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
		variables := map[string]string{}
		for name, value := range template.Match(req.Params.URI) {
			variables[name] = strings.Join(value.V, ",")
		}
		// A call would take 1e2 for 100, and a URI takes digits alone.
		for _, a := range t.Arguments() {
			if a.Type == "integer" && strings.Trim(variables[a.Name], "0123456789") != "" {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: a.Name + " must be digits alone."}
			}
		}
		arguments, err := json.Marshal(variables)
		if err != nil {
			return nil, mcp.ResourceNotFoundError(req.Params.URI)
		}
		reply, err := s.options.Core.Catalog.Call(ctx, catalog.Request{Caller: s.options.Caller, Tool: t.Name, Arguments: arguments})
		if err != nil {
			return nil, protocolError(t.Name, err)
		}
		if reply.Failed {
			return nil, &jsonrpc.Error{Code: failedReadCode(reply), Message: reply.Text, Data: reply.Structured}
		}
		return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: req.Params.URI, MIMEType: resourceType, Text: string(reply.Structured)}}}, nil
	}
}

// failedReadCode blames the URI only when it is at fault: an app that is down does not make a record absent.
func failedReadCode(reply catalog.Reply) int64 {
	failure := reply.Failure
	if failure != nil && (failure.Code == fault.InvalidInput || strings.HasSuffix(failure.Reason, "not_found")) {
		return jsonrpc.CodeInvalidParams
	}
	return jsonrpc.CodeInternalError
}
