package replay

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strings"
)

// fieldSet has the names of the JSON fields that an adapter reads.
type fieldSet struct {
	named map[string]bool
	// whole are read into maps, so every key inside them counts.
	whole map[string]bool
}

// readFields finds them in the source of the packages, or single files, at those paths.
func readFields(paths []string) (fieldSet, error) {
	fields := fieldSet{named: map[string]bool{}, whole: map[string]bool{}}

	for _, path := range paths {
		if !strings.HasSuffix(path, ".go") {
			path = filepath.Join(path, "*.go")
		}
		files, err := filepath.Glob(path)
		if err != nil || len(files) == 0 {
			return fields, fmt.Errorf("there is no source at %s", path)
		}

		for _, file := range files {
			if strings.HasSuffix(file, "_test.go") {
				continue
			}
			source, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
			if err != nil {
				return fields, err
			}
			fields.addStructs(source)
		}
	}
	return fields, nil
}

func (s fieldSet) addStructs(source *ast.File) {
	for node := range ast.Preorder(source) {
		declared, ok := node.(*ast.StructType)
		if !ok {
			continue
		}

		for _, field := range declared.Fields.List {
			_, isMap := field.Type.(*ast.MapType)
			for _, name := range jsonNames(field) {
				s.named[name] = true
				s.whole[name] = s.whole[name] || isMap
			}
		}
	}
}

func jsonNames(field *ast.Field) []string {
	if field.Tag != nil {
		tag := reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json")
		name, _, _ := strings.Cut(tag, ",")
		if name != "" {
			return []string{name}
		}
	}

	var names []string
	for _, name := range field.Names {
		if name.IsExported() {
			names = append(names, name.Name)
		}
	}
	return names
}
