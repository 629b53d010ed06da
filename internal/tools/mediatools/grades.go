package mediatools

import (
	"bosun/internal/catalog"
	"bosun/internal/gate"
)

// Grade implements catalog.Graded.
func (f findResult) Grade() gate.Status { return catalog.PartialIf(len(f.Unchecked) > 0) }

// Grade implements catalog.Graded.
func (d diagnosis) Grade() gate.Status { return catalog.PartialIf(len(d.Unchecked) > 0) }

// Grade implements catalog.Graded.
func (r reclaimed) Grade() gate.Status { return catalog.PartialIf(len(r.Unchecked) > 0) }

// Grade implements catalog.Graded.
func (t triaged) Grade() gate.Status { return catalog.PartialIf(len(t.Unchecked) > 0) }
