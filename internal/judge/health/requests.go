package health

import (
	"fmt"
	"slices"

	"bosun/internal/media"
)

const inServices = "in Seerr under Settings > Services."

// requestLinks judges whether requests reach the apps that fetch them.
func (f *Facts) requestLinks() []Finding {
	var findings []Finding
	for _, instance := range f.Instances {
		for _, routing := range instance.Routings {
			findings = append(findings, f.routingFaults(instance, routing)...)
		}
	}

	return findings
}

func (f *Facts) routingFaults(instance *Instance, routing Routing) []Finding {
	app := routing.App
	neverFetched := fmt.Sprintf("Requests for %s are approved but never fetched.", app.Subject)

	// Without a default 4K server Seerr takes no 4K requests, but it always takes standard ones.
	hasDefault := slices.ContainsFunc(routing.Routes, func(route Route) bool { return route.Server.IsDefault && !route.Server.Is4K })

	var findings []Finding
	switch {
	case len(routing.Routes) == 0 && len(f.instancesOf(app.Name)) > 0:
		findings = append(findings, instance.about(Finding{
			Severity: Warning,
			Area:     Wiring,
			Problem:  neverFetched,
			Cause:    fmt.Sprintf("Seerr has no %s server.", app.Title),
			Fix:      "Add one " + inServices,
		}))
	case len(routing.Routes) > 0 && !hasDefault:
		findings = append(findings, instance.about(Finding{
			Severity: Error,
			Area:     Wiring,
			Problem:  neverFetched,
			Cause:    fmt.Sprintf("No %s server that is not 4K is marked as the default.", app.Title),
			Fix:      "Mark one as Default Server " + inServices,
		}))
	}

	for _, route := range routing.Routes {
		why, faulty := route.fault()
		if !faulty {
			continue
		}

		severity := Warning
		if route.Server.IsDefault {
			severity = Error
		}

		findings = append(findings, instance.about(Finding{
			Severity: severity,
			Area:     Wiring,
			Problem:  fmt.Sprintf("Requests sent to its %s server %s fail.", app.Title, route.Server.Name),
			Cause:    why.cause,
			Fix:      why.fix + " Then retry any request that has failed.",

			FailsRequests: true,
		}))
	}

	return findings
}

func (r Route) fault() (explanation, bool) {
	offered := r.Options.Value
	hasProfile := slices.ContainsFunc(offered.Profiles, func(profile media.Named) bool { return profile.ID == r.Server.ActiveProfileID })
	hasFolder := slices.ContainsFunc(offered.Folders, func(folder media.RequestFolder) bool { return media.SamePath(folder.Path, r.Server.ActiveFolder) })

	var why explanation
	switch {
	case !r.Server.Reachable:
		why.cause = "Seerr gets no answer from it: it is down, or Seerr has a wrong address or key for it."
		why.fix = "Start it, or correct and test the server " + inServices
	case r.Options.Known && !hasProfile:
		why.cause = "The quality profile that Seerr asks for no longer exists there."
		why.fix = "Choose the server's quality profile again " + inServices
	case r.Options.Known && r.Server.ActiveFolder != "" && !hasFolder:
		why.cause = "The root folder that Seerr asks for no longer exists there."
		why.fix = "Choose the server's root folder again " + inServices
	default:
		return why, false
	}

	return why, true
}
