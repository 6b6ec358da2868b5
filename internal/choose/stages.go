package choose

import (
	"context"
	"strings"
)

// Interactions make the widest designs, and each design has moments for every fold. So the proposals that add
// a logarithm or smooths to them wait, until the others have shown whether they could win.

func interacts(e *Entry) bool { return strings.Contains(e.description, "interactions") }

func logsResponse(e *Entry) bool { return strings.HasPrefix(e.description, loggedPrefix) }

// setAside divides entries into those to try first, and those that wait.
func setAside(entries []Entry) (first, waiting []Entry) {
	for _, e := range entries {
		if interacts(&e) && (logsResponse(&e) || e.Design.Smooths != nil) {
			waiting = append(waiting, e)
		} else {
			first = append(first, e)
		}
	}
	return first, waiting
}

// enterWaiting enters those of some entries that have a hope. It then frees the moments of any that have none left.
func (c *Contest) enterWaiting(ctx context.Context, waiting []Entry) error {
	const clearly = 0.98
	leastOf := func(suits func(*Entry) bool) float64 { return c.Entries[c.leader(suits)].size() }
	plain := leastOf(func(e *Entry) bool { return !interacts(e) && !logsResponse(e) })
	interactionsHelp, logHelps := leastOf(interacts) < plain, leastOf(logsResponse) < clearly*plain
	for _, e := range waiting {
		hopeful := interactionsHelp || logHelps && logsResponse(&e)
		if !hopeful {
			continue
		}
		c.release()
		if err := c.enter(ctx, []Entry{e}); err != nil {
			return err
		}
	}
	c.release()
	return nil
}

// release frees the moments of the proposals that are too far behind to win, or to join an average. Their models remain.
func (c *Contest) release() {
	const farBehind = 1.25
	bar := farBehind * c.Entries[c.leader(anyEntry)].size()
	for i := range c.Entries {
		if e := &c.Entries[i]; interacts(e) && e.size() > bar {
			e.Trial.Moments = nil
		}
	}
}
