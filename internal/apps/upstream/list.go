package upstream

import "context"

// List reads a JSON array with Stream, keeping only what convert returns.
func List[Row, T any](ctx context.Context, c *Client, r Request, convert func(*Row) T) ([]T, error) {
	all := []T{}
	if err := Stream(ctx, c, r, func(row *Row) { all = append(all, convert(row)) }); err != nil {
		return nil, err
	}
	return all, nil
}

// Lacks is the failure for an answer that is JSON but not the app's, which must not pass for an empty one.
func (c *Client) Lacks(what string) error {
	return c.unusable("sent an answer that did not hold %s", what).Fix("%s", c.checkAddress())
}
