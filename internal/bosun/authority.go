package bosun

import (
	"context"

	"bosun/internal/fault"
	"bosun/internal/gate"
)

// stillAllowed refuses a step if, since its call began, its connection has been revoked or narrowed,
// or its instance has been switched off or made read-only.
func (c *Core) stillAllowed(ctx context.Context, caller gate.Caller, instance string) error {
	if instance != "" {
		settings, _ := c.Settings().Instance(instance)
		if settings.ReadOnly {
			return gate.ReadOnly(instance)
		}
		if !settings.Enabled {
			return fault.New(fault.NotPermitted, "%s has been switched off, so this was not sent.", instance).Fix("Its owner can switch it on again.")
		}
	}

	if caller.Connection == "" {
		return nil
	}
	connection, live, err := c.Connections.Live(ctx, caller.Connection)
	if err != nil {
		return err
	}
	if !live || !connection.Caller().Covers(caller) {
		return fault.New(fault.NotPermitted, "This connection has been revoked or narrowed, so this was not sent.").Fix("Ask bosun's owner.")
	}
	return nil
}
