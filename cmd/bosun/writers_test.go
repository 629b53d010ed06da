package main

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// codebase is our packages as the compiler sees them.
type codebase struct {
	positions *token.FileSet
	// sources is by import path.
	sources  map[string][]*ast.File
	importer types.Importer
}

func loadCodebase(t *testing.T) codebase {
	const format = `{{.ImportPath}}|{{.Export}}|{{.Dir}}|{{join .GoFiles "|"}}`
	listing, err := exec.Command("go", "list", "-deps", "-export", "-f", format, ".").Output()
	if err != nil {
		t.Fatal(err)
	}

	p := codebase{positions: token.NewFileSet(), sources: map[string][]*ast.File{}}
	compiled := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Split(strings.TrimSpace(line), "|")
		name := fields[0]
		compiled[name] = fields[1]
		if !strings.HasPrefix(name, "bosun/internal/") {
			continue
		}

		for _, file := range fields[3:] {
			source, err := parser.ParseFile(p.positions, filepath.Join(fields[2], file), nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			p.sources[name] = append(p.sources[name], source)
		}
	}

	p.importer = importer.ForCompiler(p.positions, "gc", func(name string) (io.ReadCloser, error) { return os.Open(compiled[name]) })
	return p
}

// uses returns what each name in a package stands for.
func (p codebase) uses(t *testing.T, name string) map[*ast.Ident]types.Object {
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	checker := types.Config{Importer: p.importer}
	if _, err := checker.Check(name, p.positions, p.sources[name], info); err != nil {
		t.Fatal(err)
	}
	return info.Uses
}

// readsByPost are the adapter's methods that change nothing, though the app wants a POST for them.
var readsByPost = []string{"Reprocess"}

// arrWrites finds the functions of the Sonarr and Radarr adapter that come to send anything but a GET.
func (p codebase) arrWrites(t *testing.T) (writes []string) {
	const adapter = "bosun/internal/apps/servarr"
	uses := p.uses(t, adapter)
	writes = []string{"net/http.MethodPost", "net/http.MethodPut", "net/http.MethodDelete"}

	for grew := true; grew; {
		grew = false
		for _, source := range p.sources[adapter] {
			for _, declaration := range source.Decls {
				function, ok := declaration.(*ast.FuncDecl)
				if !ok || slices.Contains(readsByPost, function.Name.Name) || slices.Contains(writes, adapter+"."+function.Name.Name) {
					continue
				}
				if mentions(function, uses, writes) {
					writes = append(writes, adapter+"."+function.Name.Name)
					grew = true
				}
			}
		}
	}
	return writes[3:]
}

func mentions(function *ast.FuncDecl, uses map[*ast.Ident]types.Object, names []string) bool {
	for node := range ast.Preorder(function) {
		if name, ok := node.(*ast.Ident); ok && slices.Contains(names, fullName(uses[name])) {
			return true
		}
	}
	return false
}

// fullName is blank for anything but a function, a method or a constant.
func fullName(object types.Object) string {
	_, isFunction := object.(*types.Func)
	_, isConstant := object.(*types.Const)
	if !isFunction && !isConstant || object.Pkg() == nil {
		return ""
	}
	return object.Pkg().Path() + "." + object.Name()
}

// clientWrites finds the methods of the download clients that return nothing but an error.
func (p codebase) clientWrites(t *testing.T) (writes []string) {
	media, err := p.importer.Import("bosun/internal/media")
	if err != nil {
		t.Fatal(err)
	}

	for _, client := range []string{"TorrentClient", "UsenetClient"} {
		for method := range media.Scope().Lookup(client).Type().Underlying().(*types.Interface).Methods() {
			if method.Signature().Results().String() == "(error)" {
				writes = append(writes, fullName(method))
			}
		}
	}
	return writes
}

func TestOnlyOpsImportsTheWritesOfSonarrRadarrAndTheDownloadClients(t *testing.T) {
	p := loadCodebase(t)
	writes := slices.Concat(p.arrWrites(t), p.clientWrites(t))

	var inOps []string
	for name := range p.sources {
		if strings.HasPrefix(name, "bosun/internal/apps/") || strings.HasPrefix(name, "bosun/internal/sim") {
			continue
		}

		for use, object := range p.uses(t, name) {
			switch {
			case !slices.Contains(writes, fullName(object)):
			case name == "bosun/internal/ops":
				inOps = append(inOps, object.Name())
			default:
				t.Errorf("%s uses %s, which writes: only ops may", p.positions.Position(use.Pos()), object.Name())
			}
		}
	}

	// Otherwise this test would have stopped seeing writes.
	for _, write := range []string{"DeleteTitle", "Edit", "Start", "RemoveDownloads", "RemoveTransfer", "HoldQueue"} {
		if !slices.Contains(inOps, write) {
			t.Errorf("ops was not seen to use %s", write)
		}
	}
}
