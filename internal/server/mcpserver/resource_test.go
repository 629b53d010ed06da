package mcpserver_test

import (
	"context"
	"errors"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/testkit/bosuntest"
)

func TestResourceIsItsToolsResultWhileTheToolIsOffered(t *testing.T) {
	type shelf struct {
		Number int `json:"number" arg:"required min=1"`
	}
	shelves := &catalog.Tool{Name: "shelf", Resource: &catalog.Resource{Name: "shelf", Template: "test://shelf/{number}"}, Operations: []*catalog.Operation{
		catalog.Read(catalog.Spec{}, func(_ context.Context, _ *catalog.Call, in *shelf) (catalog.Result, error) {
			if in.Number == 13 {
				return nil, fault.New(fault.Unavailable, "The app is down.")
			}
			return catalog.Answer(in), nil
		}),
	}}
	inBothEras(t, func(t *testing.T, era string) {
		b := bosuntest.Start(t, bosuntest.Options{})
		tools := b.Core.Catalog
		tools.Swap([]*catalog.Tool{shelves}, tools.Stack())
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
		tools.Swap(nil, tools.Stack())
		if list, err := h.ListResourceTemplates(t.Context(), nil); err != nil || len(list.ResourceTemplates) > 0 {
			t.Errorf("without its tool the list is %s: %v", decoded(t, list), err)
		}
	})
}
