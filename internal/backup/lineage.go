package backup

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/store"
)

// Each archive names the database that it was made from. A database that was started afresh holds
// nothing of the archives from before it, so it deletes none of them until one has been restored into it.

func ownLineage(ctx context.Context, database *store.Store) (string, error) {
	ids, err := store.Rows(ctx, database, store.Column[string], `SELECT id FROM lineage WHERE own`)
	if len(ids) == 0 {
		return "", err
	}
	return ids[0], nil
}

// byLineage parts the readable archives into those that the present database stems from, and the rest.
func (s *Service) byLineage(ctx context.Context) (own, others []Archive, err error) {
	archives, err := s.List()
	archives = lists.Where(archives, func(a Archive) bool { return a.Problem == "" })
	if len(archives) == 0 {
		return nil, nil, err
	}

	lineage, err := store.Rows(ctx, s.Store, store.Column[string], `SELECT id FROM lineage`)
	if err != nil {
		return nil, nil, err
	}
	for _, archive := range archives {
		if slices.Contains(lineage, archive.lineage) {
			own = append(own, archive)
		} else {
			others = append(others, archive)
		}
	}
	return own, others, nil
}

// lineageWarnings points the way back after damage, or after the fresh start that followed it.
func (s *Service) lineageWarnings(ctx context.Context) []string {
	_, others, err := s.byLineage(ctx)
	if store.IsDamage(err) {
		return []string{err.Error()}
	}

	others = lists.Where(others, func(a Archive) bool { return a.Reason != BeforeRestore })
	if len(others) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("The backup folder holds %s of another database, such as the one before a fresh start, which bosun never deletes. "+
		"The newest is %s. Restore it to get its connections, routines and activity back, or move those archives away.",
		media.Count(len(others), "archive"), others[0].Name)}
}
