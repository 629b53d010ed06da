package mcpserver_test

import (
	"context"
	"errors"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/bosuntest"
	"bosun/internal/fault"
	"bosun/internal/tool"
)

func TestResourceIsItsToolsResultWhileTheToolIsOffered(t *testing.T) {
	type shelf struct {
		Number int `json:"number" arg:"required min=1"`
	}
	shelves := &tool.Tool{Name: "shelf", Resource: &tool.Resource{Name: "shelf", Template: "test://shelf/{number}"}, Operations: []*tool.Operation{
		tool.Read(tool.Spec{}, func(_ context.Context, _ *tool.Call, in *shelf) (tool.Result, error) {
			if in.Number == 13 {
				return nil, fault.New(fault.Unavailable, "The app is down.")
			}
			return tool.Answer(in), nil
		}),
	}}
	inBothEras(t, func(t *testing.T, era string) {
		b := bosuntest.Start(t, bosuntest.Options{})
		catalog := b.Core.Catalog
		catalog.Swap([]*tool.Tool{shelves}, catalog.Stack())
		h := connect(b, era, nil)
		read, err := h.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "test://shelf/7"})
		if err != nil || read.Contents[0].Text != `{"number":7}` || read.Contents[0].MIMEType != "application/json" {
			t.Fatalf("read %s: %v", decoded(t, read), err)
		}
		wantCode := func(uri string, want int64) {
			_, err := h.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
			if failure, ok := errors.AsType[*jsonrpc.Error](err); !ok || failure.Code != want {
				t.Errorf("%s: got %v, want code %d", uri, err, want)
			}
		}
		wantCode("test://shelf/seven", jsonrpc.CodeInvalidParams)
		wantCode("test://shelf/13", jsonrpc.CodeInternalError)
		catalog.Swap(nil, catalog.Stack())
		if list, err := h.ListResourceTemplates(t.Context(), nil); err != nil || len(list.ResourceTemplates) > 0 {
			t.Errorf("without its tool the list is %s: %v", decoded(t, list), err)
		}
	})
}
