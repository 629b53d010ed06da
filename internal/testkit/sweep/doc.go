// Package sweep holds only tests. They make one valid call of every operation of the catalog, and
// then the same calls under faults, with the process killed, and with hostile names in the apps.
package sweep
