package health

// database reports bosun's own, which is no instance.
func (f *Facts) database() []Finding {
	if f.DatabaseFault == nil {
		return nil
	}

	return []Finding{{
		Severity:  Error,
		Area:      Storage,
		Instances: []string{"bosun"},
		Problem:   "bosun's own database cannot be used, so changes are refused and calls are not logged.",
		Cause:     f.DatabaseFault.Message,
		Fix:       f.DatabaseFault.Remedy,
	}}
}
