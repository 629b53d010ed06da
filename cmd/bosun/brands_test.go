package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"bosun/internal/apps"
)

var (
	brand     = strings.Join(apps.All.Names(), "|")
	isBrand   = regexp.MustCompile(`(?i)^(` + brand + `)$`)
	hasBrand  = regexp.MustCompile(`(?i)\b(` + brand + `)\b`)
	comparing = regexp.MustCompile(`^(Contains|Index|Has|Equal|Cut|Trim|Compare|ArrsOf)`)
)

// ownGroups are the groups of tools that are named for their app, by the folder that may spell that name.
var ownGroups = map[string]string{"tools/servers": "plex", "tools/seerr": "seerr"}

// namesBrand reports whether an expression holds an app's name: in a text, as in servarr.Sonarr, or as in plex.App.
func namesBrand(expression ast.Expr) bool {
	found := false
	ast.Inspect(expression, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncLit:
			return false // Its own comparisons are looked at apart.
		case *ast.BasicLit:
			found = found || hasBrand.MatchString(node.Value)
		case *ast.SelectorExpr:
			owner, _ := node.X.(*ast.Ident)
			if owner == nil {
				break
			}
			isConstant := owner.Name == "servarr" && isBrand.MatchString(strings.TrimSuffix(node.Sel.Name, "App"))
			isDescriptor := isBrand.MatchString(owner.Name) && node.Sel.Name == "App"
			found = found || isConstant || isDescriptor
		}
		return !found
	})

	return found
}

// compared returns the operands of a node that chooses by their values.
func compared(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if node.Op == token.EQL || node.Op == token.NEQ {
			return []ast.Expr{node.X, node.Y}
		}
	case *ast.CaseClause:
		return node.List
	case *ast.CallExpr:
		if function, ok := node.Fun.(*ast.SelectorExpr); ok && comparing.MatchString(function.Sel.Name) {
			return node.Args
		}
	}

	return nil
}

// brandUses finds the comparisons with an app's name, and the bare names that a list or map could be made of.
func brandUses(file *ast.File, allowed string) []token.Pos {
	var uses []token.Pos
	ast.Inspect(file, func(node ast.Node) bool {
		if slices.ContainsFunc(compared(node), namesBrand) {
			uses = append(uses, node.Pos())
			return false
		}

		if literal, ok := node.(*ast.BasicLit); ok {
			text, _ := strconv.Unquote(literal.Value)
			if text != allowed && isBrand.MatchString(text) {
				uses = append(uses, node.Pos())
			}
		}
		return true
	})

	return uses
}

func TestToolsAndJudgesAskForCapabilities(t *testing.T) {
	const root = "../../internal"
	positions := token.NewFileSet()
	read := 0

	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		folder := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), root+"/")
		layer, _, _ := strings.Cut(folder, "/")
		isProgram := strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go")
		if err != nil || !isProgram || !slices.Contains([]string{"judge", "facts", "ops", "tools"}, layer) {
			return err
		}

		file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}

		read++
		for _, use := range brandUses(file, ownGroups[folder]) {
			t.Errorf("%s goes by an app's name. Ask App.Can for a capability, or add a field to its descriptor", positions.Position(use))
		}
		return nil
	})
	if err != nil || read == 0 {
		t.Fatalf("read %d files: %v", read, err)
	}
}

func TestEachWayToGoByABrandIsFound(t *testing.T) {
	for statement, want := range map[string]int{
		`_ = s.App.Name == "plex"`:                    1,
		`_ = app != servarr.Radarr`:                   1,
		`_ = s.App.Name == jellyfin.App.Name`:         1,
		`switch app { case servarr.Sonarr: }`:         1,
		`_ = strings.HasSuffix(name, " (Prowlarr)")`:  1,
		`_ = apps.ArrsOf(servarr.Prowlarr)`:           1,
		`_ = []string{"deluge", "transmission"}`:      2,
		`_ = errors.New("Connect Plex or Jellyfin.")`: 0,
		`_ = s.App.Can(media.ServesMedia)`:            0,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func f() { "+statement+" }", 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := len(brandUses(file, "")); got != want {
			t.Errorf("%s: found %d, want %d", statement, got, want)
		}
	}
}
