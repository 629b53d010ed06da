package arr

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/catalog/jsontree"
	"bosun/internal/lists"
)

// trim applies the detail level and the projection.
func trim(data any, shape *jsontree.Shape, detail string, projection []string) (*jsontree.Node, error) {
	tree, err := jsontree.From(data)
	if err != nil {
		return nil, err
	}
	if detail != "full" {
		shape.Summarize(tree)
	}
	if projection != nil {
		tree.Project(slices.Concat(projection, []string{"view", "family"}))
	}
	return tree, nil
}

func projectionWarnings(shape *jsontree.Shape, args queryArgs) (warnings []string) {
	var unknown, offered, hidden []string
	for _, path := range args.Projection {
		ok, full, there := shape.Check(path)
		if !ok {
			unknown = append(unknown, fmt.Sprintf("%q", path))
			offered = lists.AppendNew(offered, there...)
		} else if full && args.Detail != "full" {
			hidden = append(hidden, path)
		}
	}
	if unknown != nil {
		warnings = append(warnings, fmt.Sprintf("Unknown projection paths: %s. Available there: %s.", strings.Join(unknown, ", "), strings.Join(offered, ", ")))
	}
	if hidden != nil {
		warnings = append(warnings, fmt.Sprintf("These projection paths need detail full: %s.", strings.Join(hidden, ", ")))
	}
	return warnings
}
